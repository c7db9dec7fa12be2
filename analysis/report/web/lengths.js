// Draws each planner's mission lengths as a histogram, stacked by ending.

// From Paul Tol's muted scheme, so that no ending has a planner's colour.
const ENDINGS = [
  { name: "threshold", label: "reached the threshold", colour: "#332288" },
  { name: "moves", label: "used all its moves", colour: "#bbbbbb" },
  { name: "no-move", label: "had no move", colour: "#44aa99" },
  { name: "abandoned", label: "abandoned", colour: "#ddcc77" },
  { name: "failure", label: "failure", colour: "#882255" },
  { name: "error", label: "error", colour: "#000000" },
];

function drawLengths(figure, cases) {
  const specOf = ([{ title, bars }], width) => {
    const endings = ENDINGS.filter(({ name }) => bars.some(({ ending }) => ending === name));
    const [least = 0, most = 0] = vega.extent(bars.map(({ moves }) => moves));
    const color = {
      field: "ending",
      type: "nominal",
      scale: { domain: [...endings.keys()], range: endings.map(({ colour }) => colour) },
      legend: legendOf(
        endings.map(({ label }) => label),
        width - 60,
      ),
    };
    const panels = PLANNERS.map((name, index) => ({
      title: name,
      bars: stacked(
        bars.filter(({ planner }) => planner === index),
        endings,
      ),
    }));
    const grid = panelGrid(panels, { width, least: 170, most: 400 }, (panel, room) =>
      histogram(panel.bars, [least - 0.6, most + 0.6], color, room - 64),
    );
    const heading = title && { title: titleOf(title, width - 12) };
    return { ...grid, ...heading, resolve: { scale: { y: "shared" } } };
  };
  showPanels(figure, cases, specOf, 1);
}

/** Gives each bar its four sides, with the first of `endings` at the bottom. */
function stacked(bars, endings) {
  const heights = new Map();
  return endings.flatMap(({ name }, ending) =>
    bars
      .filter((bar) => bar.ending === name)
      .map(({ moves, trials }) => {
        const bottom = heights.get(moves) ?? 0;
        heights.set(moves, bottom + trials);
        return { ending, left: moves - 0.45, right: moves + 0.45, bottom, top: bottom + trials };
      }),
  );
}

function histogram(bars, domain, color, width) {
  const whole = { tickMinStep: 1, format: "d" };
  return {
    width,
    height: 120,
    data: { values: bars },
    mark: "rect",
    encoding: {
      x: {
        field: "left",
        type: "quantitative",
        scale: { domain, nice: false, zero: false },
        axis: { title: "Moves", grid: false, tickCount: Math.ceil(width / 30), ...whole },
      },
      x2: { field: "right" },
      y: {
        field: "top",
        type: "quantitative",
        axis: { title: "Missions", tickCount: 4, ...whole },
      },
      y2: { field: "bottom" },
      color,
    },
  };
}
