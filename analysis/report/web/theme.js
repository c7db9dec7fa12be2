// How every figure looks, and how each planner is told from the others.

const INK = "#1c2128";
const QUIET = "#6e7781";
const FAINT = "#8c959f";
const FONT = "Helvetica Neue, Helvetica, Arial, sans-serif";

// Okabe and Ito's colours, which colour-blind readers can tell apart, less the faint yellow.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"];
// Six shapes against seven colours give 42 planners a pair each.
const SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross"];
const DASHES = [
  [1, 0],
  [6, 3],
  [2, 2],
  [8, 3, 2, 3],
];

const PLANNERS = JSON.parse(document.getElementById("planners").textContent);

const THEME = {
  font: FONT,
  background: "white",
  padding: 4,
  view: { stroke: null },
  axis: {
    domainColor: QUIET,
    tickColor: QUIET,
    gridColor: "#eceef1",
    labelColor: INK,
    titleColor: INK,
    labelFontSize: 12,
    titleFontSize: 13,
    titleFontWeight: "normal",
    titlePadding: 8,
  },
  legend: {
    orient: "top",
    labelColor: INK,
    labelFontSize: 12,
    labelLimit: 300,
    columnPadding: 16,
    titleFontSize: 12,
    titleFontWeight: "normal",
    symbolOpacity: 1,
  },
  header: { labelColor: INK, labelFontSize: 12, labelFontWeight: "bold", title: null },
  title: { color: INK, fontSize: 12, anchor: "start", offset: 8 },
  point: { filled: true, size: 75, opacity: 1 },
};

/** A page may show several studies, so a planner's place in its own does not give its colour. */
function colourOfPlanner(name) {
  return styleOf(PLANNERS.indexOf(name)).colour;
}

/** The look of the planner at this index of PLANNERS. Later indices serve for other things. */
function styleOf(index) {
  return {
    colour: COLOURS[index % COLOURS.length],
    shape: SHAPES[index % SHAPES.length],
    dash: DASHES[Math.floor(index / COLOURS.length) % DASHES.length],
  };
}

/** The looks of one figure's series. One that is no planner's avoids the others' colours. */
function stylesOf(names) {
  // On a page of many studies two planners may share a colour, and the later then takes a spare one.
  const colours = names.map((name) => PLANNERS.includes(name) && colourOfPlanner(name));
  const indices = names.map((name, at) =>
    names.length <= COLOURS.length && colours.indexOf(colours[at]) < at ? -1 : PLANNERS.indexOf(name),
  );
  const taken = new Set(indices.filter((index) => index >= 0).map((index) => styleOf(index).colour));
  // Among planners, the first of the others is the darkest: it is what they are measured against.
  let spare = taken.size > 0 ? COLOURS.length - 1 : PLANNERS.length;
  const styles = indices.map((index) => {
    if (index >= 0) return styleOf(index);
    while (taken.size < COLOURS.length && taken.has(styleOf(spare).colour)) spare += 1;
    taken.add(styleOf(spare).colour);
    return styleOf(spare++);
  });
  // Dashes only tell apart lines of one colour.
  return names.length > COLOURS.length ? styles : styles.map((style) => ({ ...style, dash: DASHES[0] }));
}
