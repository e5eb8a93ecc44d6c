# Needs the period's last release. Makes the model, in place of fit.smk.


rule approved_model:
    """Take the model as it was approved, so that one correction changes one letter."""
    output:
        model=WORK / "model.json",
    log:
        LOGS / "approved_model.log",
    localrule: True
    conda:
        own_environment
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/approved_model.py"
