// Head counts by grade, beside the guideline, and the nine-box grid.
function againstGuideline(count, allowed) {
  if (allowed === undefined) return "";
  return element("span", { className: count > allowed ? "flagged" : "quiet" }, ` (${numbers.format(allowed)})`);
}

// With `withEveryone`, the first row is the whole organisation.
function gradeTable(page, holder, key, heading, withEveryone) {
  const { staff, people } = page;
  const groups = present([withEveryone && "everyone", staff.has(key) && key]);
  const rows = () =>
    groups.flatMap((each) => {
      const group = each === "everyone" ? page.everyone : staff[each];
      return staff.counts(group).map((counts, n) => ({
        name: group.names[n] || _("(none)"),
        counts,
        allowed: DATA.allowed[each]?.[n] ?? [],
        holds: (row) => group.of[row] === n && staff.now[row] >= 0,
      }));
    }).filter((each) => sum(each.counts));
  const ofGrade = (name, grade) => ({
    heading: name,
    className: "n",
    sort: (each) => each.counts[grade] / sum(each.counts),
    cell: (each) => [
      people.link(each.counts[grade], `${each.name}: ${name}`, (row) => each.holds(row) && staff.now[row] === grade),
      againstGuideline(each.counts[grade], each.allowed[grade]),
    ],
  });
  const columns = [
    { heading, cell: (each) => each.name, sort: (each) => each.name },
    { heading: _("People"), className: "n", cell: (each) => people.link(sum(each.counts), each.name, each.holds), sort: (each) => sum(each.counts) },
    DATA.grades.map(ofGrade),
    { heading: _("Shares"), cell: (each) => bar(each.counts) },
  ];
  return groups.length > 0 && new LongTable(holder, columns, rows, 25);
}

// The grades in up to three runs: below the middle, in it, and above it.
function gradeRuns(classes) {
  const [all, end] = [[...Array(classes).keys()], Math.max(Math.floor((classes - 1) / 2), 1)];
  return [all.slice(0, end), all.slice(end, -end), all.slice(-end)].filter((run) => run.length);
}

function drawNineBox({ staff, people }) {
  const { names, of, thirds } = staff.potential;
  const level = (n) => (thirds[n] < 0 ? names[n] || _("(none)") : thirds[n]);
  const counted = staff.counts(staff.potential);
  const levels = [...new Set([2, 1, 0, ...names.keys()].map((n, place) => (place < 3 ? n : level(n))))];
  const runs = gradeRuns(staff.classes);
  const headings = runs.map((run) => run.map(gradeName).join(", "));
  const rows = levels.flatMap((each) => {
    const own = [...names.keys()].filter((n) => level(n) === each && sum(counted[n]));
    const title = own.map((n) => names[n] || _("(none)")).join(", ");
    const cells = runs.map((run, r) => people.link(
      sum(own.flatMap((n) => run.map((grade) => counted[n][grade]))),
      `${title} · ${headings[r]}`,
      (row) => own.includes(of[row]) && run.includes(staff.now[row]),
    ));
    return own.length ? [[title, ...cells]] : [];
  });
  fill(byId("nine-box-table"), plainTable([[_("Potential"), ...headings], ...rows], ""));
}
