// How each manager rates, and how each team has fared.
function leanInWords(lean) {
  if (!lean) return "";
  const facts = { lean: Math.abs(lean.lean).toFixed(1) };
  const verdict = {
    lenient: _("Lenient, by {lean} of a grade.", facts),
    harsh: _("Harsh, by {lean} of a grade.", facts),
    erratic: _("The grades hardly follow the results."),
  }[lean.verdict];
  if (!verdict) return element("span", { className: "quiet" }, _("Nothing stands out."));
  const isPooled = lean.pooled && lean.verdict !== "erratic";
  return [element("span", { className: "flagged" }, verdict), isPooled && ` ${_("That is over two periods.")}`];
}

// A table with a bar for each list of grades, which leads to the people who are in it.
function barTable({ staff, people }, holder, group, heading, lists, { before = () => 0, last } = {}) {
  let counts;
  const rows = () => {
    counts = lists.map(({ grades }) => staff.counts(group, grades));
    return [...group.names.keys()].filter((n) => sum(counts.at(-1)[n])).sort((a, b) => before(b) - before(a));
  };
  const name = (n) => group.names[n] || _("(none)");
  const within = (n, grades) => (row) => group.of[row] === n && grades[row] >= 0;
  const bars = lists.map(({ title, grades }, l) => ({
    heading: title,
    sort: (n) => sum(counts[l][n].map((count, grade) => count * grade)) / (sum(counts[l][n]) || 1),
    cell: (n) => (sum(counts[l][n]) ? people.link(bar(counts[l][n]), `${name(n)} · ${title}`, within(n, grades)) : "–"),
  }));
  const size = (n) => sum(counts.at(-1)[n]);
  return new LongTable(holder, [
    { heading, cell: (n) => people.link(name(n), name(n), (row) => group.of[row] === n), sort: name },
    { heading: _("People"), className: "n", cell: (n) => people.link(size(n), name(n), within(n, staff.now)), sort: size },
    bars,
    last,
  ], rows);
}

function managerTable(page) {
  const { giver, original, now } = page.staff;
  const lean = (n) => (Object.hasOwn(DATA.leans, giver.names[n]) ? DATA.leans[giver.names[n]] : null);
  const before = (n) => (lean(n)?.verdict ? 1 + Math.abs(lean(n).lean) : 0);
  const last = { heading: _("Against the results"), cell: (n) => leanInWords(lean(n)), sort: (n) => lean(n)?.lean ?? 0 };
  const lists = [{ title: _("After calibration"), grades: now }];
  const first = { title: _("As first given"), grades: original };
  return barTable(page, byId("manager-table"), giver, _("Manager"), [first, ...lists], { before, last });
}

function timeTable(page) {
  const { staff } = page;
  const lists = DATA.earlier.slice(-7).map(({ name, isFinal, grades }) => (
    { title: isFinal ? name : _("{period}, as rated", { period: name }), grades }
  ));
  const [group, heading] = staff.has("team") ? [staff.team, _("Team")]
    : [staff.has("department") ? staff.department : page.everyone, _("Department")];
  return barTable(page, byId("time-table"), group, heading, [...lists, { title: DATA.period, grades: staff.now }]);
}
