// Builds elements. A string always goes in as text.
const byId = (id) => document.getElementById(id);
const sum = (counts) => counts.reduce((a, b) => a + b, 0);
const present = (children) => children.flat(9).filter((each) => each || each === 0);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

function fill(parent, ...children) {
  parent.replaceChildren(...present(children));
}

function button(text, onclick, className = "link") {
  return element("button", { type: "button", className, onclick }, text);
}

const paragraph = (text, className = "") => element("p", { className, dir: "auto" }, text);
const labelled = (text, control) => element("label", {}, text, control);

function select(options, value = "") {
  const made = element("select");
  for (const [key, text] of options) made.append(new Option(text, key));
  made.value = value;
  return made;
}

function inWords(counts) {
  return present(counts.map((count, grade) => count > 0 && `${gradeName(grade)}: ${count}`)).join(", ");
}

function bar(counts) {
  const parts = counts.map(
    (count, grade) => count > 0 && element("i", { className: `g${grade}`, style: `flex-grow:${count}` }),
  );
  return element("span", { className: "bar", role: "img", ariaLabel: inWords(counts), title: inWords(counts) }, parts);
}
