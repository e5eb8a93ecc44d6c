// Draws each long table from its data: sortable, searchable, and a part at a time.
const DIGITS = { Score: 1, Severity: 2, Gap: 2, Lean: 2, Margin: 2 };
const MORE = 200;
const collator = new Intl.Collator(undefined, { numeric: true });

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

function fill(cell, column, value) {
  if (Array.isArray(value)) {
    const bar = add(cell, "div", { className: "shares" });
    value.forEach((count, grade) => {
      const share = count / sum(value);
      if (!count) return;
      add(bar, "span", {
        className: `g${grade}`,
        title: `${GRADES[grade]}: ${count}`,
        textContent: share >= 0.1 ? `${Math.round(100 * share)}%` : "",
      }).style.flexGrow = share;
    });
  } else if (typeof value === "number") {
    const digits = DIGITS[column] ?? 0;
    const signDisplay = column === "Gap" || column === "Lean" ? "exceptZero" : "auto";
    const format = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay };
    cell.textContent = (column === "Margin" ? "±" : "") + value.toLocaleString("en", format);
  } else {
    cell.textContent = value;
    cell.classList.toggle("flagged", column === "Verdict");
  }
}

function sortKey(column, value) {
  if (Array.isArray(value)) return sum(value.map((count, grade) => count * grade)) / sum(value);
  const isGrade = ["Grade", "By score", "By tree", "From", "To"].includes(column);
  return isGrade && value !== "" ? GRADES.indexOf(value) : value;
}

function draw(holder) {
  const { columns, rows, first } = JSON.parse(holder.firstElementChild.textContent);
  const kinds = columns.map((_, j) => {
    const value = rows.find((row) => row[j] !== "")[j];
    return Array.isArray(value) ? "wide" : typeof value === "number" ? "n" : "";
  });
  const table = add(add(holder, "div", { className: "scroll" }), "table");
  const headings = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");
  const controls = add(holder, "div", { className: "controls", hidden: rows.length <= first });
  const status = add(controls, "span");
  const more = add(controls, "button", { textContent: "Show more" });
  const search = add(controls, "input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  let shown = Math.min(first, MORE);

  function refresh() {
    const wanted = search.value.toLowerCase();
    const holds = (value) => typeof value === "string" && value.toLowerCase().includes(wanted);
    const found = wanted ? rows.filter((row) => row.some(holds)) : rows;
    body.replaceChildren();
    for (const row of found.slice(0, shown)) {
      const line = add(body, "tr");
      row.forEach((value, j) => fill(add(line, "td", { className: kinds[j] }), columns[j], value));
    }
    status.textContent = `${body.rows.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
    more.hidden = found.length <= shown;
  }

  columns.forEach((column, j) => {
    const heading = add(headings, "th", { className: kinds[j], scope: "col" });
    add(heading, "button", { textContent: column }).onclick = () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      for (const each of headings.children) each.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      rows.sort((one, other) => {
        const [a, b] = [sortKey(column, one[j]), sortKey(column, other[j])];
        if (a === "" || b === "") return (a === "") - (b === "");
        return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
      });
      refresh();
    };
  });
  more.onclick = () => {
    shown += MORE;
    refresh();
  };
  search.oninput = refresh;
  refresh();
}

document.querySelectorAll(".long").forEach(draw);
