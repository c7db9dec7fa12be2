// Where each planner goes: a map a planner, on which ink grows with the share of its missions.

function drawVisits(figure, { maps, cases, planners, panels }) {
  const numbers = [...new Set(panels.map((panel) => panel.case))];
  let chosen = numbers[0];
  const show = () => figure.plot((width) =>
    visitsSpec(width, maps[cases[chosen].map], panels.filter((panel) => panel.case === chosen), planners, focus));
  mapCaseMenu(figure, cases, numbers, (number) => {
    chosen = number;
    show();
  });
  const focus = new MapFocus(figure, maps, show);
  show();
}

function visitsSpec(width, map, panels, planners, focus) {
  const sheet = new MapSheet(width);
  const rows = Math.ceil(panels.length / (width < 700 ? 2 : 3));
  const addPanel = mapGrid(sheet, map, Math.ceil(panels.length / rows), focus, panels[0].start);
  const tint = (colour, share) => vega.interpolateColors([`${colour}00`, colour])(0.12 + 0.78 * Math.sqrt(share));
  const leg = (from, to, share, colour) =>
    sheet.path(pathThrough([from, to]), { stroke: tint(colour, share), strokeWidth: 0.6 + weight * share });
  const place = (point, share, colour) =>
    sheet.symbol(point, 1.1 * weight * Math.sqrt(share), { fill: colour, stroke: "white", strokeWidth: 0.6 });
  let weight;

  panels.forEach((visits, index) => {
    const name = planners[visits.planner];
    const colour = colourOfPlanner(name);
    const panel = addPanel(index);
    weight = clamp(panel.spacing / 7, 3.5, 7);
    panel.heading(name, `${visits.missions.toLocaleString("en")} missions`);
    panel.layers();
    for (const [x, y, x2, y2, count] of visits.legs) {
      leg(panel.at([x, y]), panel.at([x2, y2]), count / visits.missions, colour);
    }
    for (const [x, y, count] of visits.places) place(panel.at([x, y]), count / visits.missions, colour);
    for (const [x, y, count] of visits.losses) {
      const point = panel.at([x, y]);
      sheet.loss(point);
      if (count > 1) sheet.text([point[0] + 7, point[1] - 7], `${count}`, { size: 10, halo: true });
    }
    panel.landmarks(visits.start);
    if (index === 0) panel.scaleBar();
  });
  for (const share of [0.1, 0.5, 1]) {
    sheet.key(`${100 * share}%${share === 1 ? " of missions" : ""}`, ([x, y]) => {
      leg([x, y], [x + 22, y], share, QUIET);
      place([x + 22, y], share, QUIET);
    }, 30, 23);
  }
  return sheet.spec("How often each planner uses each leg and place");
}
