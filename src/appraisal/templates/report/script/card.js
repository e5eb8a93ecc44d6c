// One person's card, and the form on which a grade or a finding is decided.
const NAMED = 3;
const part = (heading, ...content) => present(content).length > 0 && [element("h3", {}, heading), content];

function conflictsInWords(page, row) {
  const { staff, people } = page;
  const { higher, lower } = staff.conflicts(row);
  const said = (rows, title) => {
    const named = rows.slice(0, NAMED).map((other, n) => [n > 0 && ", ", personLink(page, other), ` (${gradeName(staff.now[other])})`]);
    const all = new Set(rows);
    const count = people.link(rows.length, `${staff.label(row)} · ${title}`, (other) => all.has(other));
    return rows.length > 0 && element("p", {}, `${title} (`, count, "): ", named, rows.length > NAMED && " …");
  };
  return [
    said(higher, _("Colleagues with no better results and a higher grade")),
    said(lower, _("Colleagues with no worse results and a lower grade")),
  ];
}

function decisionsInWords(decisions, id) {
  return [...DATA.decisions.filter((each) => each.id === id), decisions.made.get(id)].filter(Boolean).map((each) => {
    const what = !each.grade ? _("Settled") : each.grade === each.was ? _("Confirmed as {grade}", each) : _("Graded {grade}", each);
    return paragraph(`${what} · ${each.who} · ${each.when} · ${each.why}`);
  });
}

// The head counts of their department, as they would be with this grade.
function wouldBe({ staff, everyone }, row, grade) {
  const key = staff.has("department") ? "department" : "everyone";
  const group = staff[key] ?? everyone;
  const counts = staff.counts(group, staff.now.with(row, grade))[group.of[row]];
  const allowed = DATA.allowed[key]?.[group.of[row]];
  const rows = counts.map((count, g) => [gradeName(g), [numbers.format(count), againstGuideline(count, allowed?.[g])]]);
  const headings = [group.names[group.of[row]] || _("(none)"), allowed ? _("People (guideline)") : _("People")];
  return plainTable([headings, ...rows.reverse()], "");
}

// `facts` are the decision's id, name and grade before. A finding has no `grade` to choose.
function decisionForm(page, facts, grade, reopen) {
  const { decisions } = page;
  const own = decisions.made.get(facts.id);
  const why = element("textarea", { name: "why", rows: 2, required: true, maxLength: 2000, value: own?.why ?? "" });
  const who = element("input", { name: "who", required: true, maxLength: 200, value: own?.who ?? decisions.who });
  const save = element("button", { className: "button primary" }, _("Settle"));
  const form = element("form", {}, element("h3", {}, _("Your decision")), grade?.control, labelled(_("Reason"), why), labelled(_("Decided by"), who));
  const next = own && page.nextOpen();
  form.append(element("p", { className: "row" },
    save,
    own && button(_("Undo"), () => { decisions.undo(facts.id); reopen(); }, "button"),
    next && button(_("Next to settle"), () => openFinding(page, next), "button next"),
  ));
  form.onsubmit = (event) => {
    event.preventDefault();
    for (const each of [why, who]) each.value = each.value.trim();
    if (!form.reportValidity()) return;
    decisions.decide({ ...facts, grade: grade?.name() ?? "", who: who.value, when: timeNow(), why: why.value });
    reopen();
  };
  return { form, save };
}

function gradeForm(page, row) {
  const { staff } = page;
  const [now, first] = [staff.now[row], staff.original[row]];
  const choice = select([...(now < 0 ? [["", ""]] : []), ...DATA.grades.map((name, g) => [g, name]).reverse()], now < 0 ? "" : now);
  Object.assign(choice, { name: "grade", required: true });
  const facts = { id: staff.id[row], name: staff.name[row], was: DATA.grades[first] ?? "" };
  const grade = { control: labelled(_("Grade"), choice), name: () => DATA.grades[choice.value] };
  const { form, save } = decisionForm(page, facts, grade, () => openCard(page, row, true));
  const counts = form.appendChild(element("div", { ariaLive: "polite" }));
  choice.onchange = () => {
    const chosen = choice.value === "" ? -1 : Number(choice.value);
    const words = { grade: gradeName(chosen) };
    save.textContent = chosen < 0 ? _("Give a grade") : chosen === first ? _("Confirm {grade}", words) : _("Change to {grade}", words);
    fill(counts, wouldBe(page, row, chosen));
  };
  choice.onchange();
  return form;
}

function letterPart(staff, row, facts) {
  if (staff.now[row] !== staff.grade[row]) return paragraph(_("The next run words the letter for the new grade."), "quiet");
  const file = staff.letter[row] === 1 ? `${staff.id[row]}.pdf` : staff.letter[row];
  const link = element("a", { href: `letters/${encodeURIComponent(file)}`, target: "_blank" }, _("Open the letter itself"));
  return facts.letter.length > 0 && [element("div", { lang: facts.language }, facts.letter.map((each) => paragraph(each))), paragraph(link)];
}

function showCard(title, subtitle, main, side, isAgain) {
  const card = byId("card");
  const heading = element("h2", { id: "card-title", tabIndex: -1, dir: "auto" }, title);
  const top = element("div", { className: "card-top" }, element("div", {}, heading, subtitle), button(_("Close"), () => card.close(), "button"));
  fill(card, top, element("div", { className: "card-body" }, element("div", {}, main), element("div", {}, side)));
  if (!card.open) card.showModal();
  ((isAgain && (card.querySelector(".next") ?? card.querySelector(".primary"))) || heading).focus();
}

async function openCard(page, row, isAgain = false) {
  const { staff, decisions } = page;
  page.noteOpener(row);
  const facts = await cardOf(staff, row);
  const listed = DATA.findings.find((each) => each.row === row);
  const groups = [staff.name[row] && staff.id[row], ...["department", "family"].map((key) => staff.of(key, row))];
  const manager = staff.of("team", row);
  const potential = staff.potential && staff.of("potential", row);
  const about = present([...groups, manager && `${_("Manager")}: ${manager}`, potential && `${_("Potential")}: ${potential}`]);
  const score = staff.score[row] !== "" && ` · ${_("Score")}: ${staff.score[row]}`;
  const history = DATA.earlier.map(({ name, grades }) => grades[row] >= 0 && `${name}: ${gradeName(grades[row])}`);
  showCard(
    staff.label(row),
    [paragraph(about.join(" · "), "quiet"), element("p", {}, `${_("Grade")}: `, element("b", {}, gradeCell(page, row)), score)],
    [
      listed && paragraph(listed.text, "listed"),
      staff.now[row] < 0 && paragraph(staff.of("status", row), "listed"),
      conflictsInWords(page, row),
      facts && [
        part(_("Results"), facts.results.length > 1 && plainTable(facts.results)),
        part(_("Goals"), facts.goals.length > 1 && plainTable(facts.goals)),
        part(_("Comment"), facts.comment.map((each) => paragraph(each, "quote"))),
        part(_("What the letter says"), letterPart(staff, row, facts)),
      ],
    ],
    [
      staff.mayDecide[row] > 0 && gradeForm(page, row),
      part(_("Decisions"), decisionsInWords(decisions, staff.id[row])),
      part(_("Earlier grades"), present(history).map((each) => paragraph(each))),
    ],
    isAgain,
  );
}

function openFinding(page, finding, isAgain = false) {
  if (finding.row !== null) return openCard(page, finding.row);
  const facts = { id: finding.key, name: finding.key, was: "" };
  const { form } = decisionForm(page, facts, null, () => openFinding(page, finding, true));
  const help = _("Look into it, and change any grades or settings that need it. Then say here what you found.");
  const main = [paragraph(finding.text, "listed"), paragraph(help), decisionsInWords(page.decisions, finding.key)];
  return showCard(finding.subject, "", main, form, isAgain);
}
