// The table of overrides, and the tray that it is downloaded from.
const OVERRIDE_COLUMNS = ["id", "name", "was", "grade", "who", "when", "why"];

// A spreadsheet would run some texts as formulas. The run takes the guard off again.
function csvCell(text) {
  const guarded = text.replace(/(^|[;\t])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return `"${guarded.replaceAll('"', '""')}"`;
}

function overridesCsv(decisions) {
  const rows = decisions.map((each) => OVERRIDE_COLUMNS.map((column) => csvCell(each[column])).join(","));
  return `\ufeff${[OVERRIDE_COLUMNS.join(","), ...rows].join("\r\n")}\r\n`;
}

function download({ decisions }) {
  const file = new Blob([overridesCsv([...DATA.decisions, ...decisions.made.values()])], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: DATA.file }).click();
  history.replaceState({ downloaded: DATA.run }, "");
  decisions.downloaded();
}

function whatNext() {
  return DATA.namedAs
    ? _("Put the download in place of {file} in the project, run again, and open the new report.", { file: DATA.namedAs })
    : _("Put the download in the project, write “overrides: {file}” in config.yaml, run again, and open the new report.", { file: DATA.file });
}

function strayNotice({ staff, decisions }) {
  const number = sum(decisions.strays().map((key) => decisions.read(key).length));
  const isSame = (one) => (other) => one.id === other.id && one.when === other.when;
  const stillHolds = (each) =>
    !DATA.decisions.some(isSame(each)) &&
    (staff.rowOf.has(each.id)
      ? staff.mayDecide[staff.rowOf.get(each.id)] && each.was === (DATA.grades[staff.original[staff.rowOf.get(each.id)]] ?? "")
      : DATA.findings.some((finding) => finding.key === each.id));
  return (
    number > 0 &&
    element("p", { className: "row" },
      _("Decisions from another run of this period were never downloaded: {number}.", { number }),
      button(_("Bring in those that still apply"), () => decisions.adopt(stillHolds), "button"),
      button(_("Delete them"), () => decisions.adopt(() => false), "button"),
    )
  );
}

function drawTray(page) {
  const { decisions, staff } = page;
  const number = decisions.made.size;
  const overall = staff.counts(page.everyone)[0];
  fill(
    byId("tray"),
    strayNotice(page),
    page.wasDownloaded &&
      paragraph(_("You downloaded decisions from this report, and a new download would lack them. Run again with them first."), "flagged"),
    number > 0 &&
      element("p", { className: "row" },
        element("b", {}, decisions.isDownloaded ? _("Downloaded decisions: {number}", { number }) : _("Decisions to download: {number}", { number })),
        button(_("Download decisions"), () => download(page), "button primary"),
        element("span", { className: "quiet" }, decisions.isDownloaded ? whatNext() : inWords(overall)),
      ),
    number > 0 && !decisions.isKept && paragraph(_("This browser cannot keep them, so download before you leave."), "flagged"),
  );
  byId("tray").hidden = !byId("tray").childElementCount;
}
