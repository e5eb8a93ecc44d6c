# Needs the period's last release. Makes the model, in place of fit.smk.

MODEL = APPROVED_MODEL = RUN.step("approved_model")


rule approved_model:
    """Take the model as it was approved, so that one correction changes one letter."""
    input:
        release=ancient(RUN.release),
    output:
        model=WORK / "model.json",
        key=APPROVED_MODEL.key,
    log:
        LOGS / "approved_model.log",
    localrule: True
    run:
        APPROVED_MODEL.run(input, output, log)
