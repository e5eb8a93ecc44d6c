# Needs the assessments. Makes the letters in the cache, and a list of those in each shard.


rule letters:
    """Print one shard of the letters."""
    input:
        model=WORK / "model.json",
        assessed=WORK / "assessments.jsonl",
    output:
        manifest=temp(PLAN.printing / "{shard}-of-{shards}.json"),
    log:
        LOGS / "letters-{shard}-of-{shards}.log",
    conda:
        own_environment
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/letters.py"
