"""Minimal hitting sets: the simplest terms of a conjunction of disjunctions.

Reducts and minimal rules are both such sets. `Lattice` is the faster for few vertices, and
`search` takes any number.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from appraisal.maths.bits import Bits, count, pack, unpack
from appraisal.maths.table import Flags, Ints

LATTICE_VERTICES = 24
_BATCH_WORDS = 1 << 14
_CALL_COST = 20_000


class OutOfBudget(Exception):
    """An enumeration has done all the work that it was allowed."""


@dataclass
class Budget:
    """Work left, counted in array elements so that every machine stops at the same place."""

    left: int

    def spend(self, work: int) -> None:
        self.left -= work + _CALL_COST
        if self.left < 0:
            raise OutOfBudget


class Lattice:
    """One bit for each subset of the vertices, set where the subset misses some edge.

    A subset misses an edge when it lies within the edge's complement, so the marked subsets are
    closed downwards. A minimal hitting set is unmarked, and marked with any one vertex taken out.
    """

    def __init__(self, vertices: int) -> None:
        self.vertices = vertices
        self.edges = np.zeros(1 << vertices, np.bool_)

    def add(self, edges: Bits) -> None:
        self.edges[edges[:, 0].view(np.int64)] = True

    def hitting_sets(self, budget: Budget) -> Bits:
        subsets = len(self.edges)
        budget.spend(subsets * self.vertices // 8)
        # Reversing the bits takes each edge to its complement.
        marked = int.from_bytes(np.packbits(self.edges).tobytes(), "big") >> (-subsets % 8)
        for vertex, lacking in enumerate(_subsets_lacking(self.vertices)):
            marked |= (marked >> (1 << vertex)) & lacking
        hitting = marked ^ ((1 << subsets) - 1)
        reducible = 0
        for vertex, lacking in enumerate(_subsets_lacking(self.vertices)):
            reducible |= (hitting & lacking) << (1 << vertex)
        octets = (hitting ^ reducible).to_bytes(-(-subsets // 8), "little")
        flags = np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little")
        return np.flatnonzero(flags.view(np.bool_)).astype(np.uint64)[:, None]


@cache
def _subsets_lacking(vertices: int) -> list[int]:
    if not vertices:
        return []
    half = 1 << (vertices - 1)
    return [each | each << half for each in _subsets_lacking(vertices - 1)] + [(1 << half) - 1]


class EdgeList:
    """The edges that hold no other edge. The rest are hit whenever these are."""

    def __init__(self, vertices: int) -> None:
        self.vertices = vertices
        self.edges = pack(np.zeros((0, vertices), np.bool_))
        self.fresh: list[Bits] = []

    def add(self, edges: Bits) -> None:
        self.fresh.append(edges)

    def hitting_sets(self, budget: Budget) -> Bits:
        rest = np.concatenate([self.edges, *self.fresh])
        rest = rest[np.argsort(count(rest), kind="stable")]
        kept = []
        while len(rest):
            budget.spend(4 * rest.size)
            kept.append(rest[0].copy())
            rest = rest[(rest[0] & ~rest).any(axis=1)]
        self.edges, self.fresh = np.array(kept, np.uint64).reshape(-1, rest.shape[1]), []
        found = search(unpack(self.edges, self.vertices), budget)
        return np.concatenate([self.edges[:0], *(sets for sets, _ in found)])


@dataclass(frozen=True)
class _Nodes:
    """Partial solutions of one size, a row for each."""

    members: Ints
    allowed: Bits  # vertices that may still be added
    unhit: Bits  # edges that no member is in
    hit_once: Bits  # edges that exactly one member is in
    shared: Bits  # what all members cover

    def __getitem__(self, rows: slice | Flags) -> _Nodes:
        return _Nodes(*(getattr(self, field.name)[rows] for field in fields(self)))


def search(edges: Flags, budget: Budget, covers: Bits | None = None) -> Iterator[tuple[Bits, Bits]]:
    """Yield batches of minimal hitting sets of `edges` (edges × vertices), each set once.

    With `covers`, a set for each vertex, keep only the hitting sets whose vertices' covers
    intersect; the intersections are yielded beside them.

    This is Murakami and Uno's MMCS, on many nodes at a time. Any solution has a vertex in each
    unhit edge, so branch on one such edge, barring later siblings to avoid repeats. A set is
    minimal only if each member alone hits some edge. Adding vertices can neither restore that nor
    refill an empty intersection, so a vertex that fails either test is barred from the subtree.
    """
    vertices = edges.shape[1]
    covers = np.ones((vertices, 1), np.uint64) if covers is None else covers
    graph = _Hypergraph(pack(edges), pack(edges.T), covers, pack(np.eye(vertices, dtype=np.bool_)))
    unhit = pack(np.ones((1, len(edges)), np.bool_))
    allowed = pack(count(covers)[None] > 0)
    shared = np.bitwise_or.reduce(covers, axis=0).reshape(1, -1)
    batch = max(1, _BATCH_WORDS // (unhit.size + shared.size))
    stack = [_Nodes(np.zeros((1, 0), np.int32), allowed, unhit, np.zeros_like(unhit), shared)]
    while stack:
        nodes = stack.pop()
        done = np.asarray(~nodes.unhit.any(axis=1))
        if done.any():
            yield np.bitwise_or.reduce(graph.alone[nodes.members[done]], axis=1), nodes.shared[done]
        if not done.all():
            children = graph.branch(nodes[~done], budget)
            starts = range(0, len(children.members), batch)
            stack += [children[start : start + batch] for start in reversed(starts)]


@dataclass(frozen=True)
class _Hypergraph:
    edges: Bits  # for each edge, its vertices
    incidence: Bits  # for each vertex, its edges
    covers: Bits
    alone: Bits  # for each vertex, the set of itself

    def branch(self, nodes: _Nodes, budget: Budget) -> _Nodes:
        choices = self.narrow_edge(nodes)
        parent, vertex = np.nonzero(unpack(choices, len(self.alone)))
        shared = nodes.shared[parent] & self.covers[vertex]
        work = shared.size + nodes.unhit.size * 4
        live = shared.any(axis=1)
        parent, vertex, shared = parent[live], vertex[live], shared[live]
        still_once = nodes.hit_once[parent] & ~self.incidence[vertex]
        for members in nodes.members.T[::-1]:
            work += still_once.size + 8 * len(parent) + _CALL_COST
            live = (still_once & self.incidence[members[parent]]).any(axis=1)
            parent, vertex = parent[live], vertex[live]
            shared, still_once = shared[live], still_once[live]
        budget.spend(work + 40 * len(parent))
        unhit, incidence = nodes.unhit[parent], self.incidence[vertex]
        # Siblings are adjacent and their vertices differ, so a running sum collects the elder ones.
        earlier = self.alone[vertex].cumsum(axis=0) - self.alone[vertex]
        elders = earlier - earlier[np.searchsorted(parent, parent)]
        return _Nodes(
            np.column_stack([nodes.members[parent], vertex]),
            (nodes.allowed & ~choices)[parent] | elders,
            unhit & ~incidence,
            still_once | (unhit & incidence),
            shared,
        )

    def narrow_edge(self, nodes: _Nodes) -> Bits:
        """Of the first unhit edge in each word, the one that leaves the fewest branches."""
        unhit = nodes.unhit
        lowest = np.bitwise_count(~unhit & (unhit - np.uint64(1))) + 64 * np.arange(unhit.shape[1])
        options = self.edges.take(lowest, axis=0, mode="clip") & nodes.allowed[:, None]
        best = np.where(unhit != 0, count(options), len(self.alone) + 1).argmin(axis=1)
        choices: Bits = options[np.arange(len(best)), best]
        return choices
