# Needs the roster, the model and, for the cards, the assessments. Makes HR's tables and pages.
# They have priority, so that they run beside the letters and not after them.

CARDS = RUN.step(
    "cards",
    reads=[
        "organisation",
        "period",
        "language",
        "columns",
        "grades",
        "letter.show",
        "entities",
        "wording",
        "languages",
        "indicators.label",
        "indicators.unit",
        "indicators.advice",
    ],
    after=[ASSESS],
)


rule cards:
    """Word each person's results and letter in short, for their card in the report."""
    input:
        model=ancient(WORK / "model.json"),
        assessed=ancient(WORK / "assessments.jsonl"),
        earlier_keys=CARDS.earlier_keys,
    output:
        cards=WORK / "cards.json",
        key=CARDS.key,
    log:
        LOGS / "cards.log",
    priority: 2
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **CARDS.settings,
    run:
        CARDS.run(input, output, log)


REPORT = RUN.step(
    "report",
    reads=[
        "organisation",
        "guideline",
        "by_grade",
        "indicators",
        "analysis",
        "weights",
        "thresholds",
        "letter.paper",
    ],
    after=[INGEST, MODEL],
)


rule report:
    """Test the grades, and write the results and the report for calibration."""
    input:
        roster=ancient(WORK / "roster.json"),
        cells=ancient(WORK / "cells.json"),
        protected=ancient(WORK / "protected.json"),
        earlier=ancient(WORK / "earlier.json"),
        model=ancient(WORK / "model.json"),
        release=ancient(RUN.release),
        earlier_keys=REPORT.earlier_keys,
    output:
        results=RUN.reported(WORK / "results.csv", "Results"),
        workbook=RUN.reported(WORK / "results.xlsx", "Results"),
        findings=RUN.reported(WORK / "findings.json", "Results"),
        page=WORK / "summary-without-cards.html",
        overview=WORK / "overview.html",
        fairness=WORK / "fairness.json",
        tally=WORK / "tally.json",
        key=REPORT.key,
    log:
        LOGS / "report.log",
    priority: 2
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        **REPORT.settings,
    run:
        REPORT.run(input, output, log)


SUMMARY = RUN.step("summary", after=[REPORT, CARDS])


rule summary:
    """Put the cards into the page for calibration."""
    input:
        page=ancient(WORK / "summary-without-cards.html"),
        cards=ancient(WORK / "cards.json"),
        earlier_keys=SUMMARY.earlier_keys,
    output:
        summary=RUN.reported(WORK / "summary.html", "Results"),
        key=SUMMARY.key,
    log:
        LOGS / "summary.log",
    localrule: True
    run:
        SUMMARY.run(input, output, log)


OVERVIEW = RUN.step("overview", after=[REPORT])


rule overview:
    """Print the overview, which names nobody."""
    input:
        page=ancient(WORK / "overview.html"),
        earlier_keys=OVERVIEW.earlier_keys,
    output:
        overview=WORK / "overview.pdf",
        key=OVERVIEW.key,
    log:
        LOGS / "overview.log",
    priority: 2
    resources:
        mem_mb=1000,
        runtime=10,
    run:
        OVERVIEW.run(input, output, log)


WORKING = RUN.step(
    "working",
    reads=["organisation", "period", "language", "analysis", "weights"],
    after=[INGEST, MODEL],
)


rule working:
    """Set out the model, and each step that led to it."""
    input:
        roster=ancient(WORK / "roster.json"),
        model=ancient(WORK / "model.json"),
        release=ancient(RUN.release),
        earlier_keys=WORKING.earlier_keys,
    output:
        analysis=RUN.reported(WORK / "analysis.json", "Model"),
        working=RUN.reported(WORK / "working.html", "Model"),
        key=WORKING.key,
    log:
        LOGS / "working.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **WORKING.settings,
    run:
        WORKING.run(input, output, log)
