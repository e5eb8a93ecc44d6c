// The list of everyone, with its filters. Every count on the page leads here.
function personLink(page, row) {
  const made = button(page.staff.label(row), () => openCard(page, row));
  made.dataset.row = row;
  return made;
}

function gradeCell({ staff }, row) {
  const [now, first] = [staff.now[row], staff.original[row]];
  if (now < 0) return staff.of("status", row).split(/[:：]/)[0];
  return now === first ? gradeName(now) : [element("b", {}, gradeName(now)), ` ${_("(was {grade})", { grade: gradeName(first) })}`];
}

function personColumns(page) {
  const { staff } = page;
  const group = (key, heading) =>
    staff.has(key) && { heading, cell: (row) => staff.of(key, row), sort: (row) => staff[key].of[row] };
  return {
    name: { heading: _("Name"), cell: (row) => personLink(page, row), sort: (row) => staff.label(row) },
    id: staff.name.some(Boolean) && { heading: _("Id"), cell: (row) => staff.id[row], sort: (row) => staff.id[row] },
    department: group("department", _("Department")),
    family: group("family", _("Family")),
    manager: group("team", _("Manager")),
    score: {
      heading: _("Score"),
      cell: (row) => (Number.isInteger(staff.score[row]) ? staff.score[row].toFixed(1) : String(staff.score[row])),
      sort: (row) => (staff.score[row] === "" ? -1 : staff.score[row]),
      className: "n",
    },
    earlier: DATA.earlier.slice(-2).map(({ name, grades }) => (
      { heading: name, cell: (row) => gradeName(grades[row]), sort: (row) => grades[row] }
    )),
    grade: { heading: _("Grade"), cell: (row) => gradeCell(page, row), sort: (row) => staff.now[row] },
  };
}

class PeopleList {
  constructor(page) {
    const { staff } = (this.page = page);
    const choice = (options) => select([["", _("All")], ...options]);
    const names = (key) => staff.has(key) && choice(staff[key].names.map((name, n) => [n, name || _("(none)")]));
    this.controls = {
      search: element("input", { type: "search" }),
      team: names("team"),
      department: names("department"),
      family: names("family"),
      grade: choice([...DATA.grades.map((name, n) => [n, name]).reverse(), [-1, _("No grade")]]),
    };
    const labels = [_("Search"), _("Team, with those below it"), _("Department"), _("Family"), _("Grade")];
    this.chosen = element("p", { className: "row" });
    const form = byId("filters");
    fill(form, Object.values(this.controls).map((control, n) => control && labelled(labels[n], control)));
    form.after(this.chosen);
    form.onsubmit = (event) => event.preventDefault();
    form.oninput = () => this.table.restart();
    this.table = new LongTable(byId("people-table"), Object.values(personColumns(page)), () => this.rows());
  }

  rows() {
    const { staff } = this.page;
    const value = (key) => (this.controls[key] && this.controls[key].value !== "" ? Number(this.controls[key].value) : null);
    const [team, grade] = [value("team"), value("grade")];
    const teams = team !== null && staff.teamsUnder(team);
    const tests = present([
      this.test,
      teams && ((row) => teams[staff.team.of[row]]),
      ["department", "family"].map((key) => {
        const wanted = value(key);
        return wanted !== null && ((row) => staff[key].of[row] === wanted);
      }),
      grade !== null && ((row) => staff.now[row] === grade),
      staff.finder(this.controls.search.value),
    ]);
    return staff.rows.filter((row) => tests.every((test) => test(row)));
  }

  // Shows just those who pass the test, under this title.
  show(title, test) {
    this.test = test;
    for (const control of present(Object.values(this.controls))) control.value = "";
    fill(this.chosen, test && [element("b", {}, title), button(_("Show everyone"), () => this.show(), "button")]);
    this.table.restart();
    byId("card").close();
    byId("people").querySelector("h2").focus({ preventScroll: true });
    byId("people").scrollIntoView();
  }

  // A count that leads to its people.
  link(content, title, test) {
    if (content === 0) return "0";
    const made = button(typeof content === "number" ? numbers.format(content) : content, () => this.show(title, test));
    made.title = title;
    return made;
  }

  draw() {
    const { now, rows } = this.page.staff;
    const graded = now.filter((grade) => grade >= 0).length;
    const figure = (count, title, test) => [this.link(count, title, test), ` ${title}`];
    fill(
      byId("head-count"),
      figure(rows.length, _("rows read"), () => true), " = ",
      figure(graded, _("assessed"), (row) => now[row] >= 0), " + ",
      figure(rows.length - graded, _("not assessed"), (row) => now[row] < 0),
    );
    this.table.draw();
  }
}
