// One trial, move by move: the truth beside the beliefs of two planners.

// A chance runs from blue through grey to red, so doubt is what fades.
const CHANCE_COLOURS = ["#2166ac", "#67a9cf", "#d4d4d4", "#ef8a62", "#b2182b"];

// After the first, which is drawn in ink.
const VEHICLE_INKS = ["#c51b7d", "#d95f02", "#1b7837", "#6a3d9a"];

// A route of more legs than this is a tangle, and only the latest few keep their arrows.
const MOST_ARROWS = 20;
const LATEST_ARROWS = 5;

function drawReplay(figure, { maps, cases, planners, trials }) {
  const choice = { case: trials[0].case, trial: 0, view: 0, planners: [0, 1], step: Infinity };
  const ofCase = () => trials.filter((trial) => trial.case === choice.case);
  const slider = element("input", { type: "range", min: 0 });
  const count = element("output");
  let [drawing, stale] = [false, false];

  // While the slider is dragged, only its latest position is drawn.
  async function show() {
    stale = true;
    if (drawing) return;
    for (drawing = true; stale; ) {
      stale = false;
      const trial = ofCase()[choice.trial];
      const missions = choice.planners.slice(0, planners.length)
        .map((planner) => trial.missions.findIndex((mission) => mission.planner === planner));
      slider.max = Math.max(...missions.map((at) => trial.missions[at]?.legs.length ?? 0));
      const step = Math.min(choice.step, slider.max);
      slider.value = step;
      count.value = `${step} of ${slider.max}`;
      const scene = { map: maps[cases[trial.case].map], trial, view: viewsOf(trial)[choice.view], planners, missions, step };
      await figure.plot((width) => replaySpec(width, scene, focus));
    }
    drawing = false;
  }

  // Cases can differ in their trials and attributes, so these menus are made anew for each.
  let ownMenus = [];
  function chooseCase(number) {
    Object.assign(choice, { case: number, trial: 0, view: 0 });
    ownMenus.forEach((menu) => menu.parentElement.remove());
    const menu = (label, options, choose) => figure.menu(label, options, (index) => { choose(index); show(); });
    const views = viewsOf(ofCase()[0]);
    ownMenus = [menu("Trial", ofCase().map(({ trial }) => trial), (index) => { choice.trial = index; })];
    if (views.length > 1) {
      ownMenus.push(menu("Attribute", views.map(({ label }) => label), (index) => { choice.view = index; }));
    }
    for (const side of planners.length > 2 ? [0, 1] : []) {
      ownMenus.push(menu(["Planner", "against"][side], planners, (index) => { choice.planners[side] = index; }));
      ownMenus.at(-1).selectedIndex = choice.planners[side];
    }
    figure.controls.append(moves);
    show();
  }

  const moves = element("label", { className: "slider" }, "Move", slider, count);
  slider.oninput = () => {
    choice.step = slider.valueAsNumber;
    show();
  };
  mapCaseMenu(figure, cases, [...new Set(trials.map((trial) => trial.case))], chooseCase);
  const focus = new MapFocus(figure, maps, show);
  chooseCase(choice.case);
}

/** What a trial can show: each attribute, and the doubt in each real one. */
function viewsOf(trial) {
  return trial.attributes.flatMap((attribute) => {
    const { name, unit, range, means, sds, sdRange } = attribute;
    const measure = unit ? `${name} (${unit})` : name;
    const values = {
      label: sds ? measure : `chance of ${name}`, range,
      colourOf: sds ? vega.scheme("viridis") : vega.interpolateColors(CHANCE_COLOURS),
    };
    const doubt = { label: `standard deviation of ${measure}`, range: sdRange, colourOf: vega.scheme("purples") };
    const mean = { label: name, attribute, values, scale: values, beliefs: means };
    return sds ? [mean, { ...mean, label: `${name}, standard deviation`, scale: doubt, beliefs: sds }] : [mean];
  });
}

function replaySpec(width, { map, trial, view, planners, missions, step }, focus) {
  const sheet = new MapSheet(width);
  const columns = width < 700 ? missions.length : missions.length + 1;
  const addPanel = mapGrid(sheet, map, columns, focus, trial.missions[0].start);
  for (const { label, range, colourOf } of [view.values, view.scale]) sheet.colourBar(label, range, colourOf);

  const truth = addPanel(0);
  truth.heading("Truth", `${view.attribute.name}, trial ${trial.trial}`);
  truth.layers({ letters: view.attribute.truth, colourOf: view.values.colourOf });
  truth.landmarks(trial.missions[0].start);
  truth.scaleBar();

  missions.forEach((at, side) => {
    const panel = addPanel(columns > missions.length ? side + 1 : side + columns);
    const mission = trial.missions[at];
    if (!mission) return panel.heading("Not recorded", "");
    const last = mission.legs.length;
    const now = Math.min(step, last);
    const snapshot = mission.steps.findLastIndex((taken) => taken <= now);
    const notes = [`score ${mission.scores[now]?.toPrecision(3) ?? "unknown"} after ${now} move${now === 1 ? "" : "s"}`];
    if (mission.steps[snapshot] < now) notes.push(`belief after ${mission.steps[snapshot]}`);
    if (now === last && mission.ending !== "moves") notes.push(mission.ending);
    const name = planners[mission.planner];
    panel.heading(name, notes.join("; "), colourOfPlanner(name));
    panel.layers({ letters: view.beliefs[at][snapshot], colourOf: view.scale.colourOf });
    const readings = mission.readings.filter(([taken, name]) => taken <= now && name === view.attribute.name);
    drawBlocks(sheet, panel, readings.filter(isBlock), now);
    drawRoutes(sheet, panel, mission, now);
    panel.landmarks(mission.start);
    drawReadings(sheet, panel, readings.filter((reading) => !isBlock(reading)), view);
  });
  return sheet.spec("The truth, and each planner's belief, route and readings");
}

/** Whether a reading is of a block of cells, and so has two corners rather than one point. */
function isBlock(reading) {
  return reading.length > 4;
}

/** Outlines the blocks that were read: this move's boldly, and each of the others once. */
function drawBlocks(sheet, panel, readings, now) {
  const outline = ([x, y], [x2, y2]) => pathThrough([[x, y], [x2, y], [x2, y2], [x, y2]], true);
  const draw = (path, latest) => {
    if (latest) sheet.path(path, { stroke: "white", strokeWidth: 4 });
    sheet.path(path, latest ? { stroke: "#d95f02", strokeWidth: 2 } : { stroke: "#a9a2b8b0", strokeWidth: 0.8 });
  };
  for (const latest of [false, true]) {
    const paths = readings.filter(([taken]) => (taken === now) === latest)
      .map(([, , , corner, opposite]) => outline(panel.at(corner), panel.at(opposite)));
    if (!paths.length) continue;
    draw([...new Set(paths)].join(""), latest);
    sheet.key(latest ? "region just read" : "region read before", ([x, y]) => draw(outline([x + 2, y - 5], [x + 16, y + 5]), latest));
  }
}

/** Legs bow to their left, so that they hide neither a road nor the way back. */
function drawRoutes(sheet, panel, { start, legs, readings }, now) {
  const arrow = ([x, y], [x2, y2], ink) => {
    const length = Math.hypot(x2 - x, y2 - y);
    const [dx, dy] = [(x2 - x) / length, (y2 - y) / length];
    const bow = Math.min(length / 5, 9);
    const near = (along, aside) => [(x + x2) / 2 + along * dx + aside * dy, (y + y2) / 2 + along * dy - aside * dx];
    const curve = `M${x},${y}Q${near(0, 2 * bow)} ${x2},${y2}`;
    sheet.path(curve, { stroke: "#ffffffb0", strokeWidth: 2.8 });
    sheet.path(curve, { stroke: ink, strokeWidth: 1.2 });
    if (length <= 14) return;
    const head = pathThrough([near(4, bow), near(-3, bow + 3), near(-3, bow - 3)], true);
    sheet.path(head, { fill: ink, stroke: "#ffffffb0", strokeWidth: 0.6 });
  };
  const ring = (point, ink) => {
    const radius = clamp(panel.spacing / 4, 4, 8) + 2;
    sheet.symbol(point, radius, { stroke: "white", strokeWidth: 3.5 });
    sheet.symbol(point, radius, { stroke: ink, strokeWidth: 1.8 });
  };
  const trail = (points, ink) => {
    sheet.path(pathThrough(points), { stroke: "#ffffff50", strokeWidth: 1.8 });
    sheet.path(pathThrough(points), { stroke: `${ink}90`, strokeWidth: 0.7 });
  };
  // Where blocks are read, their outlines are the history.
  const blocks = readings.some(isBlock);
  const vehicles = [...new Set([0, ...legs.map(([vehicle]) => vehicle)])].sort((a, b) => a - b);
  for (const vehicle of vehicles) {
    const ink = vehicle ? VEHICLE_INKS[(vehicle - 1) % VEHICLE_INKS.length] : INK;
    const own = ([by]) => by === vehicle;
    const made = legs.slice(0, now).filter(own);
    const route = [legs.find(own)?.[1] ?? start, ...made.map(([, , to]) => to)];
    const points = route.filter((point) => point.length).map((point) => panel.at(point));
    const steps = segmentsOf(points).filter(([from, to]) => `${from}` !== `${to}`);
    const shown = blocks ? 1 : steps.length > MOST_ARROWS ? LATEST_ARROWS : steps.length;
    if (!blocks && shown < steps.length) {
      trail([points[0], ...steps.slice(0, -shown).map(([, to]) => to)], ink);
      sheet.key("earlier route", ([x, y]) => trail([[x, y], [x + 18, y]], INK));
    }
    for (const [from, to] of steps.slice(-shown)) arrow(from, to, ink);
    if (route.at(-1).length) {
      const [end, before = end] = points.slice(-2).reverse();
      if (made.at(-1)?.[3]) sheet.loss([(before[0] + end[0]) / 2, (before[1] + end[1]) / 2]);
      else ring(end, ink);
    }
    sheet.key(vehicles.length > 1 ? `vehicle ${vehicle}` : "vehicle", ([x, y]) => ring([x + 9, y], ink));
  }
  sheet.key("route", ([x, y]) => arrow([x, y + 2], [x + 22, y + 2], INK), 22);
}

function drawReadings(sheet, panel, readings, { values }) {
  const [least, most] = values.range;
  const radius = clamp(panel.spacing / 8, 3, 5.5);
  const diamond = (point, fill) => {
    sheet.symbol(point, 1.4 * radius, { shape: "diamond", fill: "white" });
    sheet.symbol(point, radius, { shape: "diamond", fill, stroke: INK, strokeWidth: 0.9 });
  };
  sheet.key("reading", ([x, y]) => diamond([x + 9, y], values.colourOf(0.5)));
  for (const [, , value, point] of readings) {
    const share = clamp((value - least) / (most - least), 0, 1);
    diamond(panel.at(point), value === null ? "white" : values.colourOf(share));
    if (value === null) sheet.key("lost reading", ([left, middle]) => diamond([left + 9, middle], "white"));
  }
}
