// The axes of a Chart, as Vega-Lite channels. They span the points of every panel on show.

function chartAxis(field, { logarithmic }, values, axis) {
  const domain = paddedExtent(values, logarithmic);
  const scale = { domain, nice: false, ...(logarithmic ? { type: "log" } : { zero: false }) };
  const ticks = logarithmic ? logarithmicTicks(axis.values ?? roundValuesWithin(domain)) : {};
  return { field, type: "quantitative", scale, axis: { ...axis, ...ticks } };
}

/** Vega drops every other tick if there are more than `tickCount`, which leaves 0.1, 0.5, 2, 10. */
function logarithmicTicks(values) {
  return { values, tickCount: values.length, format: ",~g" };
}

/** Ticks for a logarithmic axis: powers of ten, and round numbers between them if those are few. */
function roundValuesWithin([least, most]) {
  const multiples = most / least > 1000 ? [1] : [1, 2, 5];
  const values = [];
  for (let power = Math.floor(Math.log10(least)); 10 ** power <= most; ++power) {
    values.push(...multiples.map((multiple) => multiple * 10 ** power));
  }
  return values.filter((value) => least <= value && value <= most);
}

/** What y must span. Where few missions have a value a band flares, and would flatten every line. */
function heightsOf(points) {
  const bands = points.filter(({ band, low, high }) => band && high > low);
  const usual = vega.quantiles(bands, [0.9], ({ low, high }) => high - low)[0];
  return points.flatMap(({ y, low, high, band }) =>
    band && high - low > 3 * usual ? [y] : [y, low, high],
  );
}

function chartY(chart, points, height) {
  const values = chart.diagonal ? [0, 1] : heightsOf(points);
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
