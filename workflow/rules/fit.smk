# Needs the roster. Makes each job family's model: bands, tree, rules and weights.


rule discretise:
    """Choose each indicator's levels."""
    input:
        roster=WORK / "roster.json",
    output:
        bands=WORK / "bands.json",
    log:
        LOGS / "discretise.log",
    conda:
        own_environment
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/discretise.py"


rule id3:
    """Grow the decision tree, and cross-validate it."""
    input:
        roster=WORK / "roster.json",
        bands=WORK / "bands.json",
    output:
        trees=WORK / "trees.json",
    log:
        LOGS / "id3.log",
    conda:
        own_environment
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/id3.py"


rule rough_set:
    """Find the core, the reducts and the rules."""
    input:
        roster=WORK / "roster.json",
        bands=WORK / "bands.json",
    output:
        rough=WORK / "rough.json",
    log:
        LOGS / "rough_set.log",
    conda:
        own_environment
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/rough_set.py"


rule fuse:
    """Fuse the data's weights with management's, and put the model together."""
    input:
        roster=WORK / "roster.json",
        bands=WORK / "bands.json",
        trees=WORK / "trees.json",
        rough=WORK / "rough.json",
    output:
        model=WORK / "model.json",
    log:
        LOGS / "fuse.log",
    conda:
        own_environment
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/fuse.py"
