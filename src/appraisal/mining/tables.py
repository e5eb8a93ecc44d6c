"""`appraisal mine`: the analysis of any nominal table."""

import shlex
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from appraisal.base.errors import InputError, Remarks, did_you_mean, quoted, some
from appraisal.base.text import fold, tidy
from appraisal.config.tables import Source
from appraisal.ingest.files import read_file
from appraisal.ingest.tables.sheet import Sheet, read_sheet
from appraisal.maths.id3 import entropy, gains, id3
from appraisal.maths.reducts import find_reducts
from appraisal.maths.roughset import dependency, significance
from appraisal.maths.rules import minimal_rules
from appraisal.maths.table import encode
from appraisal.mining.frames import name_sets
from appraisal.mining.shapes import nested_tree, rule_shape

_SHOWN = 20
_TREE_LINES = 200
_LEAST_IDS = 5


def read_table(
    source: Source, decision: str, ignored: list[str], remarks: Remarks
) -> tuple[pd.DataFrame, str]:
    """The other columns as text, and the decision's name as the table spells it."""
    sheet = read_sheet(read_file(Path(source.path).expanduser(), source.path), source, remarks)
    name, *left_out = (_heading_of(sheet, each) for each in (decision, *ignored))
    if name in left_out:
        raise InputError(f"{quoted(name)} is the decision, so it cannot be ignored.")
    columns = {k: column.map(tidy) for k, column in sheet.columns.items() if k not in left_out}
    for heading, values in columns.items():
        if heading != name and len(set(values)) == len(values) >= _LEAST_IDS:
            remarks.notices.append(
                f"{quoted(heading)} differs in every row, as an id does, so by itself it explains "
                f"every decision. To leave it out, add --ignore {shlex.quote(heading)}."
            )
    remedy = "Fill it in, or delete the row."
    sheet.columns[name].report(remarks, columns[name] == "", "no decision", remedy)
    remarks.stop_on_problems()
    return pd.DataFrame(columns, dtype=object), name


def _heading_of(sheet: Sheet, written: str) -> str:
    spelt = {fold(name): name for name in sheet.columns}
    if (name := written if written in sheet.columns else spelt.get(fold(written))) is None:
        hint = did_you_mean(written, sheet.headings) or f" It has {some(sheet.headings, 20)}."
        raise InputError(f"{sheet.name}: there is no column {quoted(written)}.{hint}")
    return name


def mine(frame: pd.DataFrame, decision: str) -> dict[str, Any]:
    table, words = encode(frame, decision)
    names, values = list(words.attributes), words.values
    reducts, (rules, rules_complete) = find_reducts(table), minimal_rules(table)
    whole, gain = entropy(table), gains(table)

    def keyed(numbers: Any) -> dict[str, float]:
        return dict(zip(names, numbers.tolist(), strict=True))

    return {
        "rows": table.rows,
        "gamma": (gamma := dependency(table, table.attributes)),
        "roughness": round(1 - gamma, 15),
        "core": [names[a] for a in reducts.core],
        "significance": keyed(significance(table, table.attributes)),
        "reducts": name_sets(reducts.members, names),
        "reducts_complete": reducts.complete,
        "rules": [
            rule_shape(
                {names[a]: values[a][v] for a, v in r.conditions},
                words.decisions[r.grade],
                r.support,
                r.coverage,
            )
            for r in rules
        ],
        "rules_complete": rules_complete,
        "entropy": whole,
        "gains": keyed(gain),
        "conditional_entropy": keyed(np.maximum(whole - gain, 0)),
        "tree": nested_tree(id3(table), names, lambda a, v: values[a][v[0]], words.decisions),
    }


def describe(mined: dict[str, Any]) -> Iterator[str]:
    """The findings as lines for a terminal."""
    yield f"{mined['rows']:,} rows. γ = {mined['gamma']:.4f}. Entropy = {mined['entropy']:.4f} bit."
    yield f"Core: {', '.join(mined['core']) or 'empty'}"
    yield "\nGain"
    for name, gain in sorted(mined["gains"].items(), key=lambda each: -each[1]):
        yield f"  {gain:.4f}  {name}"
    yield _heading("Reducts", mined["reducts"], mined["reducts_complete"])
    yield from ("  {" + ", ".join(reduct) + "}" for reduct in mined["reducts"][:_SHOWN])
    yield _heading("Minimal rules", mined["rules"], mined["rules_complete"])
    for rule in mined["rules"][:_SHOWN]:
        conditions = " and ".join(f"{name} = {value}" for name, value in rule["if"].items())
        yield f"  {conditions or 'always'} → {rule['then']}  (support {rule['support']:,})"
    yield "\nID3 tree"
    lines = _tree_lines(mined["tree"], 1)
    yield from islice(lines, _TREE_LINES)
    yield from ("  … --json gives the rest" for _ in islice(lines, 1))


def _heading(what: str, found: list[Any], complete: bool) -> str:
    stopped = "" if complete else ", incomplete: the work budget ran out"
    cut = f"; the first {_SHOWN} are shown, and --json gives all" if len(found) > _SHOWN else ""
    return f"\n{what} ({len(found):,}{stopped}{cut})"


def _tree_lines(node: Any, depth: int) -> Iterator[str]:
    if not isinstance(node, dict):
        yield f"  always → {node}"
        return
    ((name, branches),) = node.items()
    for value, child in branches.items():
        leaf = not isinstance(child, dict)
        yield f"{'  ' * depth}{name} = {value}" + (f" → {child}" if leaf else "")
        yield from () if leaf else _tree_lines(child, depth + 1)
