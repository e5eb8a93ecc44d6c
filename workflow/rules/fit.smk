# Needs the roster. Makes each job family's model: bands, tree, rules and weights.

DISCRETISE = RUN.step(
    "discretise",
    reads=[
        "indicators.scored",
        "indicators.actionable",
        "indicators.better",
        "indicators.levels",
        "indicators.cuts",
        "indicators.method",
        "indicators.bands",
    ],
    after=[INGEST],
)


rule discretise:
    """Choose each indicator's levels."""
    input:
        roster=ancient(WORK / "roster.json"),
        earlier_keys=DISCRETISE.earlier_keys,
    output:
        bands=WORK / "bands.json",
        key=DISCRETISE.key,
    log:
        LOGS / "discretise.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **DISCRETISE.settings,
    run:
        DISCRETISE.run(input, output, log)


ID3 = RUN.step(
    "id3",
    reads=[
        "grades",
        "analysis.prune",
        "analysis.least_leaf",
        "analysis.windowing",
        "analysis.guards",
    ],
    after=[DISCRETISE],
)


rule id3:
    """Grow the decision tree, and cross-validate it."""
    input:
        roster=ancient(WORK / "roster.json"),
        bands=ancient(WORK / "bands.json"),
        earlier_keys=ID3.earlier_keys,
    output:
        trees=WORK / "trees.json",
        key=ID3.key,
    log:
        LOGS / "id3.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **ID3.settings,
    run:
        ID3.run(input, output, log)


ROUGH_SET = RUN.step(
    "rough_set",
    reads=["grades", "analysis.conflicts", "analysis.reduct", "analysis.guards"],
    after=[DISCRETISE],
)


rule rough_set:
    """Find the core, the reducts and the rules."""
    input:
        roster=ancient(WORK / "roster.json"),
        bands=ancient(WORK / "bands.json"),
        earlier_keys=ROUGH_SET.earlier_keys,
    output:
        rough=WORK / "rough.json",
        key=ROUGH_SET.key,
    log:
        LOGS / "rough_set.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **ROUGH_SET.settings,
    run:
        ROUGH_SET.run(input, output, log)


GUIDE = RUN.step(
    "guide", reads=["grades", "analysis.prune", "analysis.guards"], after=[ID3]
)


rule guide:
    """Fit what letters go by: each grade's likelihood, a smoothed tree and short rules."""
    input:
        roster=ancient(WORK / "roster.json"),
        bands=ancient(WORK / "bands.json"),
        trees=ancient(WORK / "trees.json"),
        earlier_keys=GUIDE.earlier_keys,
    output:
        guides=WORK / "guides.json",
        key=GUIDE.key,
    log:
        LOGS / "guide.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **GUIDE.settings,
    run:
        GUIDE.run(input, output, log)


MODEL = FUSE = RUN.step(
    "fuse",
    reads=["grades", "indicators.weight", "weights", "thresholds", "analysis.guards"],
    after=[ID3, ROUGH_SET, GUIDE],
)


rule fuse:
    """Fuse the data's weights with management's, and put the model together."""
    input:
        roster=ancient(WORK / "roster.json"),
        bands=ancient(WORK / "bands.json"),
        trees=ancient(WORK / "trees.json"),
        rough=ancient(WORK / "rough.json"),
        guides=ancient(WORK / "guides.json"),
        earlier_keys=FUSE.earlier_keys,
    output:
        model=WORK / "model.json",
        key=FUSE.key,
    log:
        LOGS / "fuse.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **FUSE.settings,
    run:
        FUSE.run(input, output, log)
