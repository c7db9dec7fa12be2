// Draws an IntervalChart: estimates with their intervals, one to a row.

function drawIntervals(figure, chart) {
  showPanels(figure, chart.panels, (panels, width) => {
    const rows = panels.flatMap((panel) => panel.rows);
    const values = rows.flatMap((row) => [...row.estimate, ...row.reference]);
    const domain = paddedExtent(chart.zeroLine ? [...values, 0] : values, chart.logarithmic);
    const least = Math.max(360, widest(rows.map((row) => row.label)) + 260);
    return panelGrid(panels, { width, least, most: Math.max(680, least) }, (panel, room) =>
      intervalPanel(chart, panel.rows, domain, room),
    );
  });
}

function intervalMarks(row, index) {
  const planner = PLANNERS.indexOf(row.planner);
  const { colour, shape } = planner < 0 ? { colour: FAINT, shape: "circle" } : styleOf(planner);
  const mark = ([mean, low, high], look) => ({ row: index, mean, low, high, shape, ...look });
  const shift = row.reference[0] === null ? 0 : 6;
  return [
    mark(row.estimate, { colour, fill: colour, shift: -shift }),
    mark(row.reference, { colour: QUIET, fill: "white", shift }),
  ].filter(({ mean }) => mean !== null);
}

function intervalPanel(chart, rows, domain, room) {
  const labels = rows.map((row) => wrapped(row.label, 0.45 * room));
  const width = Math.floor(room - widest(labels.flat()) - 28);
  const marks = rows.flatMap(intervalMarks);
  const lines = Math.max(...labels.map((label) => label.length));
  const hasReference = marks.some((mark) => mark.shift);
  const step = Math.max(hasReference ? 38 : 26, lines * LINE_HEIGHT + 10);

  const x = (field) => ({
    field,
    type: "quantitative",
    scale: { domain, nice: false, ...(chart.logarithmic ? { type: "log" } : { zero: false }) },
    axis: {
      title: axisTitleOf(chart.axisTitle, width),
      tickCount: Math.ceil(width / 80),
      ...(chart.logarithmic && logarithmicTicks(roundValuesWithin(domain))),
    },
  });
  const y = {
    field: "row",
    type: "ordinal",
    scale: { domain: [...rows.keys()] },
    axis: {
      title: null,
      ticks: false,
      domain: false,
      grid: true,
      labelPadding: 8,
      labelLimit: 0,
      labelExpr: labelsByIndex(labels),
      labelLineHeight: LINE_HEIGHT,
      labelOffset: { expr: `(1 - length(${labelsByIndex(labels)})) * ${LINE_HEIGHT / 2}` },
    },
  };
  const given = (field) => ({ field, type: "nominal", scale: null });
  const yOffset = { expr: "datum.shift" };
  const zero = {
    data: { values: chart.zeroLine ? [{ zero: 0 }] : [] },
    mark: { type: "rule", color: INK, strokeDash: [4, 3] },
    encoding: { x: x("zero") },
  };
  const bars = {
    data: { values: marks.filter(({ low, high }) => low !== null && high !== null) },
    mark: { type: "rule", strokeWidth: 2, yOffset },
    encoding: { y, x: x("low"), x2: { field: "high" }, stroke: given("colour") },
  };
  const means = {
    data: { values: marks },
    mark: { type: "point", strokeWidth: 1.5, yOffset },
    encoding: {
      y,
      x: x("mean"),
      stroke: given("colour"),
      fill: given("fill"),
      shape: given("shape"),
    },
  };
  const key = hasReference ? [referenceKey(chart.key, width)] : [];
  return { width, height: step * rows.length, layer: [zero, bars, means, ...key] };
}

/** A layer that draws only a legend. */
function referenceKey(names, width) {
  const legend = { ...legendOf(names, width), symbolStrokeColor: QUIET };
  const scale = { domain: [0, 1], range: [QUIET, "white"] };
  return {
    data: { values: [] },
    mark: "point",
    encoding: { color: { field: "source", type: "nominal", scale, legend } },
  };
}
