# Needs the roster and the model. Makes each person's assessment.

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
        teams=WORK / "teams.json",
        key=ASSESS.key,
    log:
        LOGS / "assess.log",
    priority: 3
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **ASSESS.settings,
    run:
        ASSESS.run(input, output, log)
