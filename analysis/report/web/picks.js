// Draws which nodes of a graph each planner picks. `nodes` are [x, y, class], and each of `panels`
// has a `title` and `picks`, which are [x, y].

function drawPicks(figure, { nodes, panels }) {
  const points = nodes.map(([x, y, label]) => ({ x, y, colour: COLOURS[label % COLOURS.length] }));
  const along = (field) => ({ field, type: "quantitative", axis: null, scale: { zero: false } });
  const at = { x: along("x"), y: along("y") };
  showPanels(figure, panels, (shown, width) =>
    panelGrid(shown, { width, least: 260, most: 420 }, ({ picks }, room) => ({
      width: room - 12,
      height: room - 12,
      layer: [
        {
          data: { values: points },
          mark: { type: "point", size: 14, opacity: 0.45 },
          encoding: { ...at, color: { field: "colour", type: "nominal", scale: null } },
        },
        {
          data: { values: picks.map(([x, y]) => ({ x, y })) },
          mark: { type: "point", size: 60, color: INK, stroke: "white", strokeWidth: 1 },
          encoding: at,
        },
      ],
    })),
  );
}
