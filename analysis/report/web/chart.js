// Draws a Chart: lines, bands and points on two axes.

const MOST_SYMBOLS_ON_A_LINE = 16;
const LINE_SYMBOL = "M-1.2,-0.2H1.2V0.2H-1.2Z";

function drawChart(figure, chart) {
  const all = chart.panels.flatMap((panel) => panel.series);
  const names = [...new Set(all.map((series) => series.name))];
  const styles = stylesOf(names).map((style, index) => {
    const name = names[index];
    const hasSymbols = all.some((series) => series.name === name && series.symbols);
    return hasSymbols ? style : { ...style, shape: LINE_SYMBOL };
  });

  showPanels(figure, chart.panels, (panels, width) => {
    const pointsOf = (panel) => panel.series.flatMap((series) => chartPoints(chart, series, names));
    const points = panels.flatMap(pointsOf);
    const most = chart.diagonal ? 420 : 680;
    const legend = legendOf(names, Math.min(width, panels.length * most) - 60);
    return panelGrid(panels, { width, least: 260, most }, (panel, room) => {
      const size = {
        width: room - 72,
        height: chart.diagonal ? room - 72 : Math.max(220, room / 2.2),
      };
      const axes = { x: chartX(chart, points, size.width), y: chartY(chart, points, size.height) };
      return { ...size, layer: chartLayers(chart, pointsOf(panel), axes, styles, legend) };
    });
  });
}

/** A series as rows of data. In a category, the series stand side by side. */
function chartPoints(chart, { name, line, band, symbols, points }, names) {
  const series = names.indexOf(name);
  const aside = chart.x.categories.length ? (0.6 * (series + 0.5)) / names.length - 0.3 : 0;
  const every = band ? Math.ceil(points.length / MOST_SYMBOLS_ON_A_LINE) : 1;
  return points.map(([x, y, low, high], index) => ({
    series,
    x: x + aside,
    y,
    low,
    high,
    line,
    band,
    symbol: symbols && index % every === series % every,
  }));
}

function chartLayers(chart, points, { x, y }, styles, legend) {
  const styled = (property) => ({
    field: "series",
    type: "nominal",
    scale: { domain: [...styles.keys()], range: styles.map((style) => style[property]) },
    legend,
  });
  const color = styled("colour");
  const layer = (values, mark, encoding) => ({
    data: { values },
    mark,
    encoding: { x, y, color, ...encoding },
  });
  const bounded = points.filter(({ low, high }) => low !== null && high !== null);
  const interval = { y: { ...y, field: "low" }, y2: { field: "high" } };
  const strokeDash = { expr: `${expressionOf(styles.map(({ dash }) => dash))}[datum.series]` };
  const diagonal = {
    data: {
      values: chart.diagonal
        ? [
            { x: 0, y: 0 },
            { x: 1, y: 1 },
          ]
        : [],
    },
    mark: { type: "line", color: QUIET, strokeWidth: 1, strokeDash: [4, 3] },
    encoding: { x, y },
  };
  return [
    diagonal,
    layer(
      bounded.filter((point) => point.band),
      { type: "area", clip: true, opacity: Math.min(0.16, 0.8 / styles.length) },
      interval,
    ),
    layer(
      bounded.filter((point) => !point.band),
      { type: "rule", strokeWidth: 1.25 },
      interval,
    ),
    layer(
      points.filter((point) => point.line),
      { type: "line", strokeWidth: 1.75, strokeDash },
    ),
    layer(
      points.filter((point) => point.symbol),
      "point",
      { shape: styled("shape") },
    ),
  ];
}
