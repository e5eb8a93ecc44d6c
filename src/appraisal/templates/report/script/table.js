// Tables. A long one sorts, and is drawn a part at a time.
const FIRST_ROWS = 15;
const MORE_ROWS = 100;
const PRINTED_ROWS = 2000;
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

function tableRow(headings, cells, classes = []) {
  const made = cells.map((cell, j) => {
    const one = element(j ? "td" : "th", { className: classes[j] ?? "" }, cell);
    if (j) one.dataset.label = headings[j];
    else one.scope = "row";
    return one;
  });
  return element("tr", {}, made);
}

function plainTable([headings, ...rows], className = "stacks") {
  const heads = headings.map((each) => (each ? element("th", { scope: "col" }, each) : element("td")));
  const body = rows.map((cells) => tableRow(headings, cells));
  return element("table", { className }, element("thead", {}, element("tr", {}, heads)), element("tbody", {}, body));
}

function compare(a, b) {
  return typeof a === "number" ? a - b : collator.compare(a, b);
}

// Each column has a `heading` and a `cell`, and may have a `sort` key and a `className`.
class LongTable {
  static printing = false;

  constructor(holder, columns, rows, first = FIRST_ROWS) {
    Object.assign(this, { columns: present(columns), rows, first, shown: first, order: null });
    this.heads = this.columns.map((column) => this.heading(column));
    this.body = element("tbody");
    this.count = element("span", { className: "quiet", role: "status" });
    this.more = button(_("Show more"), () => this.draw((this.shown += MORE_ROWS)), "button");
    const className = this.columns.length > 10 ? "stacks many-columns" : "stacks";
    this.table = element("table", { className }, element("thead", {}, element("tr", {}, this.heads)), this.body);
    fill(holder, this.table, element("p", { className: "row" }, this.count, this.more));
  }

  heading(column) {
    const head = element("th", { scope: "col", className: column.className ?? "" });
    const sorted = () => {
      const sign = head.ariaSort === "ascending" ? -1 : 1;
      for (const each of this.heads) each.ariaSort = null;
      head.ariaSort = sign > 0 ? "ascending" : "descending";
      this.order = (a, b) => sign * compare(column.sort(a), column.sort(b));
      this.draw();
    };
    head.append(column.sort ? button(column.heading, sorted) : column.heading);
    return head;
  }

  restart() {
    this.shown = this.first;
    this.draw();
  }

  draw() {
    const rows = this.order ? this.rows().toSorted(this.order) : this.rows();
    const part = rows.slice(0, LongTable.printing ? Math.max(PRINTED_ROWS, this.shown) : this.shown);
    const [headings, classes] = ["heading", "className"].map((key) => this.columns.map((each) => each[key]));
    fill(this.body, part.map((row) => tableRow(headings, this.columns.map((each) => each.cell(row)), classes)));
    this.table.hidden = !rows.length;
    this.more.hidden = part.length === rows.length;
    const isWhole = rows.length && rows.length <= this.first;
    const counts = { shown: part.length, total: rows.length };
    this.count.textContent = isWhole ? "" : rows.length ? _("{shown} of {total}", counts) : _("Nobody.");
  }
}
