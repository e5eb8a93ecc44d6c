// The page's data, and its sentences in the project's language.
const DATA = JSON.parse(document.getElementById("data").textContent);
const numbers = new Intl.NumberFormat("en");

function _(message, values = {}) {
  return (DATA.words[message] ?? message).replace(/{(\w+)}/g, (blank, name) =>
    typeof values[name] === "number" ? numbers.format(values[name]) : (values[name] ?? blank),
  );
}

const gradeName = (grade) => DATA.grades[grade] ?? "–";

// What is left of a name when case and accents are ignored.
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/ß/g, "ss");
}
