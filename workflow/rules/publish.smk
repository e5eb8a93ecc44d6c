# Needs the report and every shard. Makes reports/<period>, and a receipt for it.
#
# reports/ is not an output, since Snakemake deletes those before it knows that a job will succeed.


rule publish:
    """Reconcile the letters with the roster, and swap the outputs into place."""
    input:
        tally=WORK / "tally.json",
        files=[WORK / name for name in REPORT_FILES],
        manifests=[
            PLAN.printing / f"{shard + 1}-of-{WIRING.shards}.json"
            for shard in range(WIRING.shards)
        ],
    output:
        receipt=WIRING.receipt,
    log:
        LOGS / "publish.log",
    localrule: True
    conda:
        own_environment
    params:
        plan=PLAN.as_param,
    script:
        "../../scripts/publish.py"
