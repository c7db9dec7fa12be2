// The axes of a Chart, as Vega-Lite channels. They span the points of every panel on show.

function chartAxis(field, { logarithmic }, values, axis) {
  const domain = paddedExtent(values, logarithmic);
  const scale = { domain, nice: false, ...(logarithmic ? { type: "log" } : { zero: false }) };
  const ticks = logarithmic ? { values: roundValuesWithin(domain), format: "~g" } : {};
  return { field, type: "quantitative", scale, axis: { ...ticks, ...axis } };
}

/** Ticks for a logarithmic axis: powers of ten, and round numbers between them if those are few. */
function roundValuesWithin([least, most]) {
  const multiples = most / least > 500 ? [1] : [1, 2, 5];
  const values = [];
  for (let power = Math.floor(Math.log10(least)); 10 ** power <= most; ++power) {
    values.push(...multiples.map((multiple) => multiple * 10 ** power));
  }
  return values.filter((value) => least <= value && value <= most);
}

function chartY(chart, points, height) {
  const values = chart.diagonal ? [0, 1] : points.flatMap(({ y, low, high }) => [y, low, high]);
  return chartAxis("y", chart.y, values, {
    title: axisTitleOf(chart.y.title, height),
    tickCount: 6,
  });
}

function chartX(chart, points, width) {
  if (chart.x.categories.length) return categoryAxis(chart.x, width);
  const values = chart.diagonal ? [0, 1] : [...new Set(points.map((point) => point.x))];
  const whole = values.every(Number.isInteger) && !chart.diagonal;
  const axis = {
    title: axisTitleOf(chart.x.title, width),
    tickCount: Math.ceil(width / 60),
    ...(whole && { tickMinStep: 1, format: "d" }),
  };
  const few = whole && values.length > 1 && values.length <= width / 50;
  return chartAxis("x", chart.x, values, few ? { ...axis, values } : axis);
}

function categoryAxis({ title, categories }, width) {
  const room = width / categories.length - 8;
  const upright = room >= Math.min(60, widest(categories));
  const labels = upright ? categories.map((category) => wrapped(category, room)) : categories;
  return {
    field: "x",
    type: "quantitative",
    scale: { domain: [-0.5, categories.length - 0.5], nice: false, zero: false },
    axis: {
      title: axisTitleOf(title, width),
      grid: false,
      values: [...categories.keys()],
      labelExpr: labelsByIndex(labels),
      labelAngle: upright ? 0 : -90,
      labelFlush: false,
      labelLimit: 240,
    },
  };
}
