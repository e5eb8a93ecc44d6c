# Needs the assessments. Makes the letters in the cache, and a list of those in each shard.

LETTERS = RUN.step(
    "letters",
    reads=[
        "organisation",
        "period",
        "history",
        "columns",
        "grades",
        "meanings",
        "letter",
        "entities",
        "wording",
        "languages",
        "indicators.label",
        "indicators.unit",
        "indicators.advice",
    ],
    after=[ASSESS],
)


rule letters:
    """Print one shard of the letters, except those that are in the cache."""
    input:
        model=ancient(WORK / "model.json"),
        assessed=ancient(WORK / "assessments.jsonl"),
        templates=ancient(RUN.templates),
        release=ancient(RUN.release),
        delivered=ancient(RUN.ledger),
        earlier_keys=LETTERS.earlier_keys,
    output:
        manifest=LETTERS.manifest,
    log:
        LOGS / "letters-{shard}-of-{shards}.log",
    priority: 1
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        **LETTERS.settings,
    run:
        LETTERS.run(input, output, log, wildcards)


TEAM_PACKS = RUN.step("packs", after=[LETTERS])


rule packs:
    """Put one shard of the managers' packs together, from briefs and the letters themselves."""
    input:
        model=ancient(WORK / "model.json"),
        assessed=ancient(WORK / "assessments.jsonl"),
        teams=ancient(WORK / "teams.json"),
        manifests=LETTERS.manifests,
        earlier_keys=TEAM_PACKS.earlier_keys,
    output:
        manifest=TEAM_PACKS.manifest,
    log:
        LOGS / "packs-{shard}-of-{shards}.log",
    resources:
        mem_mb=2000,
        runtime=120,
    run:
        TEAM_PACKS.run(input, output, log, wildcards)
