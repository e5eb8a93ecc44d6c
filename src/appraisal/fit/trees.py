"""A family's tree, how far it can be trusted, and the paths that letters may cite."""

from collections.abc import Iterator
from functools import partial

from appraisal.fit.training import Training
from appraisal.maths.id3 import Learner, entropy, gains, id3, windowing
from appraisal.maths.patterns import Condition, Pattern
from appraisal.maths.pruning import pruned_tree
from appraisal.maths.tree import LEAF, Tree
from appraisal.maths.validation import cross_validate
from appraisal.records.model import SMALLEST_GROUP, Nodes, TreeFit

_MOST_LEAVES = 500  # sets the default least leaf size of large tables
_MOST_CONDITIONS = 4  # a longer sentence explains nothing
_MOST_CLAIMS = 2_000


def fit_tree(training: Training) -> TreeFit | None:
    table, settings = training.table, training.scheme.analysis
    if not table.rows:
        return None
    learn = learner(training)
    if settings.windowing:
        learn = partial(windowing, learn=learn)
    tree, accuracy = learn(table), cross_validate(table, learn)
    trusted = accuracy.beats_guessing or not settings.guards
    return TreeFit(
        **vars(nodes_of(tree)),
        entropy=entropy(table),
        gains=gains(table).tolist(),
        accuracy=accuracy.tree,
        commonest=accuracy.commonest,
        standard_error=accuracy.standard_error,
        trusted=trusted,
        reasons=citable_paths(tree, training) if trusted else [],
    )


def least_leaf(training: Training) -> int:
    stated = training.scheme.analysis.least_leaf
    return stated or max(SMALLEST_GROUP, training.table.rows // _MOST_LEAVES)


def learner(training: Training) -> Learner:
    """Without any windowing."""
    if not training.scheme.analysis.prune:
        return id3
    return partial(pruned_tree, ranks=training.ranks, least_leaf=least_leaf(training))


def nodes_of(tree: Tree) -> Nodes:
    edges = list(map(tuple, tree.edges.tolist()))
    return Nodes(tree.attribute.tolist(), tree.counts.tolist(), edges)


def citable_paths(tree: Tree, training: Training) -> list[Pattern]:
    claims = sorted(_claims(tree, training), key=lambda claim: len(claim[0]))
    return training.reasons(claims[:_MOST_CLAIMS])


def _claims(tree: Tree, training: Training) -> Iterator[tuple[list[Condition], int]]:
    """Each path short enough to read. With the guards off, whole paths only, as in the article."""
    guards = training.scheme.analysis.guards
    for node, path in tree.paths():
        if len(path) <= _MOST_CONDITIONS if guards else tree.attribute[node] == LEAF:
            levels = [(a, [v for v in values if v < training.scales[a].size]) for a, values in path]
            if all(known for _, known in levels):
                conditions = [Condition(a, min(known), max(known)) for a, known in levels]
                yield conditions, int(tree.majority[node])
