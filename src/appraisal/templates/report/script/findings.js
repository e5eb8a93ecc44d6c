// The top of the page, and the review list.
const MOST_ALIKE = 5;
const SECTIONS = {
  fairness: "fairness", proxy: "model", lenient: "managers", harsh: "managers", erratic: "managers",
  guideline: "grades", leak: "model", weights: "model",
};

function findingText({ kind, subject, text }) {
  return element("span", {}, kind === "fairness" && element("b", {}, `${subject}: `), text);
}

function whereTo({ staff, people }, { kind }) {
  if (kind === "unrated" || kind === "left_out") {
    const isUnrated = (row) => staff.mayDecide[row] > 0;
    const test = (row) => staff.grade[row] < 0 && isUnrated(row) === (kind === "unrated");
    return people.link(_("See who"), kind === "unrated" ? _("not rated") : _("not assessed"), test);
  }
  return SECTIONS[kind] && element("a", { href: `#${SECTIONS[kind]}` }, _("See why"));
}

function worthKnowing(page) {
  const kinds = Map.groupBy(DATA.findings.filter((each) => !each.is_required), (each) => each.kind);
  const items = [...kinds].flatMap(([kind, all]) => {
    const shown = kind === "input" ? all : all.slice(0, MOST_ALIKE);
    const more = { kind, text: _("And {number} more like that.", { number: all.length - shown.length }) };
    return shown.length < all.length ? [...shown, more] : shown;
  });
  const lines = items.map((each) => element("li", {}, findingText(each), whereTo(page, each)));
  return lines.length ? lines : element("li", {}, _("Nothing stands out."));
}

function drawTop(page) {
  const required = DATA.findings.filter((each) => each.is_required);
  const listed = required.filter((each) => each.row !== null);
  const [number, waiting] = [required, listed].map((each) => each.filter(page.isOpen).length);
  const isReady = !number && !page.decisions.made.size;
  Object.assign(byId("readiness"), {
    className: number ? "" : "ready",
    textContent: isReady ? _("The grades are ready to approve.")
      : number ? _("Not ready yet. Still to settle: {number}", { number })
      : _("All is settled. Download your decisions, and run again."),
  });
  const item = (isOpen, ...content) => element("li", { className: isOpen ? "" : "settled" }, content);
  fill(
    byId("to-settle"),
    required.filter((each) => each.row === null).map((each) => item(
      page.isOpen(each),
      findingText(each),
      whereTo(page, each),
      button(page.isOpen(each) ? _("Settle") : _("Settled"), () => openFinding(page, each)),
    )),
    listed.length > 0 && item(
      waiting,
      element("span", {}, _("Grades that stand out from the results: {total}. Still to confirm or change: {number}.", { total: listed.length, number: waiting })),
      element("a", { href: "#review" }, _("Review list")),
    ),
  );
  fill(byId("to-know"), worthKnowing(page));
}

function reviewTable(page) {
  const listed = new Map(DATA.findings.filter((each) => each.row !== null).map((each) => [each.row, each]));
  const { name, manager, grade } = personColumns(page);
  const isOpen = (row) => page.isOpen(listed.get(row));
  const status = (row) => {
    if (isOpen(row)) return element("span", { className: "flagged" }, _("To settle"));
    return page.staff.now[row] === page.staff.original[row] ? _("Confirmed") : _("Changed");
  };
  const why = (row) => [paragraph(listed.get(row).text), element("div", { className: "quiet" }, conflictsInWords(page, row))];
  const rows = [...listed.keys()].sort((a, b) => listed.get(b).open - listed.get(a).open);
  return new LongTable(byId("review-table"), [
    name, manager, grade,
    { heading: _("Listed because"), cell: why },
    { heading: _("Status"), cell: status, sort: (row) => Number(!isOpen(row)) },
  ], () => rows);
}
