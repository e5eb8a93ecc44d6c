# Needs the report and every shard. Makes reports/<period>, and a receipt for it.
#
# Snakemake deletes a job's outputs before it knows that the job will succeed. So `publish` swaps the
# folder into place itself, and the rules after it only let its files be asked for by path.

PUBLISH = RUN.step("publish", after=[SUMMARY, OVERVIEW, WORKING, TEAM_PACKS])


rule publish:
    """Reconcile the letters with the roster, and swap the outputs into place."""
    input:
        tally=ancient(WORK / "tally.json"),
        files=[ancient(WORK / name) for name in (*REPORTS, ADVICE, *EVIDENCE)],
        manifests=LETTERS.manifests,
        packs=TEAM_PACKS.manifests,
        earlier_keys=PUBLISH.earlier_keys,
    output:
        key=PUBLISH.key,
    log:
        LOGS / "publish.log",
    localrule: True
    run:
        PUBLISH.run(input, output, log)


rule deliverable:
    """One published file, such as results.csv or a letter. It publishes the whole period."""
    input:
        RUN.always("deliverable"),
    output:
        update(PUBLISHED / "{file}"),
    log:
        LOGS / "deliverable" / "{file}.log",
    wildcard_constraints:
        file="|".join([*REPORT_FILES, r"(?:letters|teams)/[^/]+\.pdf"]),
    localrule: True
    run:
        RUN.jobs.require(output[0], log[0])


for folder in expand(
    "{path}{end}", path=[PUBLISHED, PUBLISHED / "letters"], end=["", "/"]
):

    rule:
        name:
            folder
        input:
            RUN.published,
