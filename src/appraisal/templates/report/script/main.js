// Puts the page together, and draws it again after each decision.
function browserStorage() {
  try {
    return localStorage;
  } catch {
    return null; // the browser forbids it
  }
}

function start() {
  const staff = new Staff(DATA.people, DATA.grades.length);
  const decisions = new Decisions(browserStorage(), `${DATA.project} ${DATA.period}`, DATA.run);
  let opener = null;
  const page = {
    staff,
    decisions,
    everyone: { names: [_("Everyone")], of: staff.rows.map(() => 0) },
    wasDownloaded: history.state?.downloaded === DATA.run,
    isOpen: (finding) => finding.open && !decisions.made.has(finding.key),
    nextOpen: () => DATA.findings.find(page.isOpen),
    noteOpener(row) {
      if (!byId("card").open) opener = `#${document.activeElement.closest("section")?.id} [data-row="${row}"]`;
    },
  };
  page.people = new PeopleList(page);
  const tables = present([
    page.people,
    reviewTable(page),
    gradeTable(page, byId("department-table"), "department", _("Department"), true),
    gradeTable(page, byId("family-table"), "family", _("Family"), false),
    byId("managers") && managerTable(page),
    byId("over-time") && timeTable(page),
  ]);
  for (const legend of document.querySelectorAll(".legend")) {
    fill(legend, DATA.grades.map((name, grade) => element("span", {}, element("i", { className: `g${grade}` }), name)));
  }

  function draw() {
    staff.grade.forEach((grade, row) => (staff.now[row] = grade));
    for (const { id, grade } of decisions.made.values()) {
      if (grade) staff.now[staff.rowOf.get(id)] = DATA.grades.indexOf(grade);
    }
    drawTop(page);
    drawTray(page);
    for (const table of tables) table.draw();
    if (staff.potential) drawNineBox(page);
  }

  // What opened the card has since been drawn anew, so the browser cannot return to it.
  byId("card").onclose = () => {
    if (document.activeElement === document.body || byId("card").contains(document.activeElement)) {
      (document.querySelector(opener ?? "#decide button") ?? document.querySelector("nav a")).focus();
    }
    opener = null;
  };
  decisions.addEventListener("change", draw);
  addEventListener("storage", ({ key }) => key?.startsWith(decisions.prefix) && decisions.load());
  addEventListener("beforeunload", (event) => !decisions.isKept && !decisions.isDownloaded && event.preventDefault());
  for (const type of ["beforeprint", "afterprint"]) {
    addEventListener(type, () => {
      LongTable.printing = type === "beforeprint";
      draw();
    });
  }
  decisions.load();
  return page;
}

const PAGE = start();
