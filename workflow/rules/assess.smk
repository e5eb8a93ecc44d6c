# Needs the roster and the model. Makes each person's assessment, and HR's tables and report.

ASSESS = RUN.step(
    "assess", reads=["grades", "grading", "indicators.unit"], after=[INGEST, MODEL]
)


rule assess:
    """Apply the model: each person's grade, score, reason and next steps."""
    input:
        roster=ancient(WORK / "roster.json"),
        model=ancient(WORK / "model.json"),
        release=ancient(RUN.release),
        earlier_keys=ASSESS.earlier_keys,
    output:
        assessed=WORK / "assessments.jsonl",
        advice=WORK / "advice.jsonl",
        key=ASSESS.key,
    log:
        LOGS / "assess.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **ASSESS.settings,
    run:
        ASSESS.run(input, output, log)


REPORT = RUN.step(
    "report",
    reads=[
        "organisation",
        "period",
        "columns",
        "grades",
        "grading",
        "guideline",
        "by_grade",
        "analysis",
        "weights",
        "thresholds",
    ],
    after=[INGEST, MODEL],
)


rule report:
    """Write the results, the analysis and the report for calibration."""
    input:
        roster=ancient(WORK / "roster.json"),
        model=ancient(WORK / "model.json"),
        protected=ancient(WORK / "protected.json"),
        earlier_keys=REPORT.earlier_keys,
    output:
        results=RUN.reported(WORK / "results.csv", "Results"),
        workbook=RUN.reported(WORK / "results.xlsx", "Results"),
        summary=RUN.reported(WORK / "summary.html", "Results"),
        analysis=RUN.reported(WORK / "analysis.json", "Model"),
        fairness=WORK / "fairness.json",
        tally=WORK / "tally.json",
        key=REPORT.key,
    log:
        LOGS / "report.log",
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        **REPORT.settings,
    run:
        REPORT.run(input, output, log)
