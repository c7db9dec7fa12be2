// Users' text in figures. Data and scales hold only indices, and labels look the text up, so Vega
// never takes a name for a field, a path or an expression.

const LINE_HEIGHT = 14;
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, weight = "normal") {
  ruler.font = `${weight} 12px ${FONT}`;
  return ruler.measureText(text).width;
}

/** The width of the widest of these texts. */
function widest(texts) {
  return texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);
}

/** Breaks text into lines that fit: at spaces, hyphens and dots where it can. */
function wrapped(text, width, weight = "normal") {
  const fits = (line) => textWidth(line.trimEnd(), weight) <= width;
  const pieces = text
    .split(/(?<=[ -]|\.(?!\d))/)
    .flatMap((word) => (fits(word) ? [word] : [...word]));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && !fits(lines.at(-1) + piece)) lines.push("");
    lines.push(lines.pop() + piece);
  }
  return lines.map((line) => line.trimEnd());
}

vega.expressionFunction("decoded", (code) => JSON.parse(decodeURIComponent(code)));

/** An expression for any value. Vega refuses some texts, such as "constructor", written plainly. */
function expressionOf(value) {
  return `decoded("${encodeURIComponent(JSON.stringify(value))}")`;
}

/** A `labelExpr` that shows each index as its label: a text, or a list of lines. */
function labelsByIndex(labels) {
  return `${expressionOf(labels)}[datum.value]`;
}

function axisTitleOf(text, length) {
  return { expr: expressionOf(wrapped(text, length)) };
}

function titleOf(text, width) {
  return { text: { expr: expressionOf(wrapped(text, width, "bold")) }, frame: "bounds" };
}

/** A legend for a scale whose domain is the indices of `names`, in as many columns as fit. */
function legendOf(names, width) {
  const entryMargin = 36;
  const labels = names.map((name) => wrapped(name, width - entryMargin));
  const inOneRow = textWidth(names.join("")) + names.length * entryMargin <= width;
  const columns = inOneRow
    ? 0
    : Math.max(1, Math.floor(width / (widest(labels.flat()) + entryMargin)));
  return { title: null, labelExpr: labelsByIndex(labels), labelLimit: 0, columns };
}
