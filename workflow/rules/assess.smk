# Needs the roster and the model. Makes each person's assessment, and HR's tables and report.


rule assess:
    """Apply the model: each person's grade, score, reason and next steps."""
    input:
        roster=WORK / "roster.json",
        model=WORK / "model.json",
    output:
        assessed=WORK / "assessments.jsonl",
    log:
        LOGS / "assess.log",
    conda:
        own_environment
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/assess.py"


rule report:
    """Write the results, the analysis and the report for calibration."""
    input:
        roster=WORK / "roster.json",
        model=WORK / "model.json",
        protected=WORK / "protected.json",
    output:
        results=WORK / "results.csv",
        workbook=WORK / "results.xlsx",
        analysis=WORK / "analysis.json",
        summary=WORK / "summary.html",
        fairness=WORK / "fairness.json",
        tally=WORK / "tally.json",
    log:
        LOGS / "report.log",
    conda:
        own_environment
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/report.py"
