# Needs the tables that config.yaml names. Makes the roster that every later step reads.

INGEST = RUN.step(
    "ingest",
    reads=[
        "period",
        "language",
        "languages",
        "entities.names",
        "input",
        "history",
        "overrides",
        "columns",
        "grades",
        "rating_cuts",
        "grading",
        "exclude",
        "protected",
        "families",
        "not_rated",
        "fields",
        "scoring",
        "score_out_of",
        "adjustments",
        "caps",
        "own_score",
        "indicators.scored",
        "indicators.categorical",
        "indicators.better",
        "indicators.levels",
        "indicators.cuts",
        "indicators.method",
        "indicators.bands",
        "indicators.raters",
        "indicators.actual",
        "indicators.target",
        "indicators.per",
        "indicators.out_of",
        "indicators.cap",
        "indicators.blank",
    ],
)


rule ingest:
    """Read, check and join the tables, and keep only the columns that the config names."""
    input:
        tables=ancient(RUN.tables),
        earlier_periods=ancient(RUN.earlier_releases),
        release=ancient(RUN.release),
    output:
        roster=WORK / "roster.json",
        cells=WORK / "cells.json",
        protected=WORK / "protected.json",
        earlier=WORK / "earlier.json",
        key=INGEST.key,
    log:
        LOGS / "ingest.log",
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        **INGEST.settings,
    run:
        INGEST.run(input, output, log)
