// Draws small directed graphs. `nodes` are names, and each of `panels` has a `title` and `edges`
// as [from, to]. Nodes stand on a ring, in the same places in every panel.

function drawArrows(figure, { nodes, panels }) {
  showPanels(figure, panels, (shown, width) =>
    panelGrid(shown, { width, least: 300, most: 420 }, ({ edges }, room) =>
      arrowsPanel(nodes, edges, room - 12, nodes.length > 3 ? 260 : 160),
    ),
  );
}

function arrowsPanel(nodes, edges, width, height) {
  const margin = widest(nodes) / 2 + 12;
  const places = nodes.map((name, node) => {
    const turn = (2 * Math.PI * node) / nodes.length;
    return {
      node,
      x: width / 2 + (width / 2 - margin) * Math.sin(turn),
      y: height / 2 - (height / 2 - LINE_HEIGHT) * Math.cos(turn),
      halfWidth: textWidth(name) / 2 + 10,
    };
  });
  const arrows = edges.map(([from, to]) => {
    const tail = clearOfLabel(places[from], places[to]);
    const head = clearOfLabel(places[to], places[from]);
    const angle = 90 + (180 / Math.PI) * Math.atan2(head.y - tail.y, head.x - tail.x);
    return { ...head, x2: tail.x, y2: tail.y, angle };
  });
  const given = (field) => ({ field, type: "quantitative", scale: null, axis: null });
  const at = { x: given("x"), y: given("y") };
  const name = { expr: `${expressionOf(nodes)}[datum.node]` };
  const layer = (values, mark, encoding) => ({ data: { values }, mark, encoding });
  return {
    width,
    height,
    layer: [
      layer(
        arrows,
        { type: "rule", color: COLOURS[0], strokeWidth: 1.5 },
        { ...at, x2: { field: "x2" }, y2: { field: "y2" } },
      ),
      layer(
        arrows,
        { type: "point", shape: "triangle", color: COLOURS[0], angle: { expr: "datum.angle" } },
        at,
      ),
      layer(places, { type: "text", text: name, color: INK, fontSize: 12 }, at),
    ],
  };
}

/** Where the line from one place to another leaves the box round the first one's label. */
function clearOfLabel({ x, y, halfWidth }, other) {
  const [dx, dy] = [other.x - x, other.y - y];
  const share = Math.min(halfWidth / Math.abs(dx), LINE_HEIGHT / Math.abs(dy));
  return { x: x + share * dx, y: y + share * dy };
}
