// Draws the maps that map_drawing.cpp describes, each in a panel of a sheet.

const BACKDROP = "#b9c0c8";
const AREA_FILL = "#ddd6c7";
const AREA_EDGE = { stroke: "#6f6957", strokeWidth: 1 };
const LANDMARK_SHAPES = ["square", "triangle-down", "cross"];

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** The share of its range that a letter of map_shades.h stands for. */
function shareOf(letter) {
  const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz012345678";
  return letters.indexOf(letter) / (letters.length - 1);
}

/** How closely all the panels of a figure look at their map, and at which point of it. */
class MapFocus {
  magnification = 1;
  /** Null: the start. */
  centre = null;
  /** The panels on show. */
  panels = [];

  /** Offers a menu if any map is crowded. A click on a magnified map brings that point to its middle. */
  constructor(figure, maps, onChange) {
    if (!maps.some((map) => map.layers.some((layer) => (layer.shapes ?? layer.cells).length > 60))) return;
    const choices = [1, 2, 4, 8, 16];
    figure.menu("Zoom", choices.map((times) => (times > 1 ? `${times}×, click to move` : "whole map")), (index) => {
      this.magnification = choices[index];
      onChange();
    });
    figure.controls.parentElement.addEventListener("click", ({ target, clientX, clientY }) => {
      if (this.magnification === 1 || !target.closest("svg")) return;
      const { left, top } = target.closest("svg").getBoundingClientRect();
      const pixel = [clientX - left - THEME.padding, clientY - top - THEME.padding];
      this.centre = this.panels.map((panel) => panel.pointAt(pixel)).find(Boolean) ?? this.centre;
      onChange();
    });
  }
}

/** Returns a function that begins the panel at an index of a grid, which is as wide as the sheet. */
function mapGrid(sheet, map, columns, focus, start) {
  const [gap, heading, foot] = [10, 40, 14];
  const width = Math.min((sheet.width - gap * (columns - 1)) / columns, 560) - 1;
  const margin = width < 200 ? 12 : 18;
  const inner = width - 2 * margin;
  const fit = Math.min(inner / map.width, Math.min(1.3 * inner, 480) / map.height, inner / 1000);
  const height = Math.max(fit * map.height, inner / 4) + 2 * margin + foot;
  const zoom = fit * focus.magnification;
  const centre = [map.width, map.height].map((side, axis) => {
    const reach = side / 2 / focus.magnification;
    return clamp((focus.centre ?? start)?.[axis] ?? side / 2, reach, side - reach);
  });
  focus.panels = [];
  return (index) => {
    const left = (index % columns) * (width + 1 + gap) + 0.5;
    const top = Math.floor(index / columns) * Math.round(heading + height + gap) + heading + 0.5;
    sheet.height = Math.max(sheet.height, Math.ceil(top + height + gap));
    const origin = [left + width / 2 - zoom * centre[0], top + (height - foot) / 2 - zoom * centre[1]];
    const box = { left, top, width, height, zoom, origin, magnification: focus.magnification };
    focus.panels.push(new MapPanel(sheet, map, box));
    return focus.panels.at(-1);
  };
}

class MapPanel {
  #sheet;
  #map;
  #box;

  constructor(sheet, map, box) {
    [this.#sheet, this.#map, this.#box] = [sheet, map, box];
  }

  /** Comes first. What is drawn after it, until the next panel's, is cut to this panel. */
  heading(title, subtitle, colour = INK) {
    const { left, top, width, height } = this.#box;
    const outline = `M${left},${top}h${width}v${height}h${-width}Z`;
    this.#sheet.clip(false);
    this.#sheet.text([left, top - 28], title, { size: 13, weight: "bold", colour, limit: width });
    this.#sheet.text([left, top - 11], subtitle, { size: 11, colour: QUIET, limit: width });
    this.#sheet.path(outline, { stroke: "#d5d9de" });
    this.#sheet.clip(outline);
  }

  /** The point of the map at a pixel, if that is in this panel. */
  pointAt([x, y]) {
    const { left, top, width, height, origin, zoom } = this.#box;
    const inside = x >= left && x <= left + width && y >= top && y <= top + height;
    return inside && [(x - origin[0]) / zoom, (y - origin[1]) / zoom];
  }

  /** The pixel of a point of the map. */
  at([x, y]) {
    const { origin, zoom } = this.#box;
    return [origin[0] + zoom * x, origin[1] + zoom * y];
  }

  /** Roughly the pixels between neighbouring sites. */
  get spacing() {
    const { width, height, magnification } = this.#box;
    const counts = this.#map.layers.map((layer) => ("first" in layer ? (layer.shapes ?? layer.cells).length : 1));
    return Math.sqrt(magnification * width * height / Math.max(...counts));
  }

  /** The layers of polygons that are no sites, such as obstacles. Their edges go over the sites. */
  get #areas() {
    return this.#map.layers.filter((layer) => layer.kind === "polygons" && !("first" in layer));
  }

  /** With `shading`, sites take the colour `colourOf(share)` of their own among its `letters`. */
  layers(shading = null) {
    const kinds = ["raster", "polygons", "lines", "points"];
    const rank = (layer) => 2 * kinds.indexOf(layer.kind) + ("first" in layer);
    for (const layer of this.#map.layers.filter((one) => !one.landmark).sort((a, b) => rank(a) - rank(b))) {
      const shaded = shading && "first" in layer;
      // A colour, null for a site with no value, or undefined for what is only a backdrop.
      const colourAt = (item) => {
        const letter = shaded ? shading.letters[layer.first + item] : ".";
        if (letter === ".") return undefined;
        return letter === " " ? null : shading.colourOf(shareOf(letter));
      };
      if (layer.kind === "raster") this.#raster(layer, colourAt, shaded);
      else this.#shapes(layer, colourAt, shaded);
    }
    for (const layer of this.#areas) {
      const edges = outerEdges(layer.shapes.flat()).map((edge) => pathThrough(edge.map((point) => this.at(point))));
      this.#sheet.path(edges.join(""), AREA_EDGE);
    }
  }

  /** What goes over all else: landmarks, the start if it has a position, and labels. */
  landmarks(start) {
    const mark = (label, points, radius, style) => {
      const look = { fill: "white", stroke: INK, strokeWidth: 1.5, ...style };
      for (const point of points) this.#sheet.symbol(this.at(point), radius, look);
      this.#sheet.key(label, ([x, y]) => this.#sheet.symbol([x + 9, y], radius, look));
    };
    this.#map.layers.filter((layer) => layer.landmark).forEach((layer, index) => {
      const shape = LANDMARK_SHAPES[index % LANDMARK_SHAPES.length];
      mark(layer.name, layer.shapes.map((parts) => parts[0][0]), 4, { shape });
    });
    if (start?.length) mark("start", [start], 5.5, { shape: "triangle-up", fill: INK, stroke: "white", strokeWidth: 1 });
    if (this.spacing > 45) this.#labels();
  }

  /** Names each point on the side that is clearest of lines, unless that would cover an earlier name. */
  #labels() {
    const [size, limit, gap] = [9, 44, 3];
    const ofKind = (kind) => this.#map.layers.filter((layer) => layer.kind === kind);
    const segments = ofKind("lines").flatMap((layer) => layer.shapes.flat())
      .flatMap((part) => segmentsOf(part.map((point) => this.at(point))));
    const placed = [];
    const fits = ({ left, right }) => left > this.#box.left && right < this.#box.left + this.#box.width;
    const covers = ({ left, right, y }) => placed.some((other) =>
      Math.abs(other.y - y) < size + gap && other.left < right + gap && left < other.right + gap);
    for (const layer of ofKind("points")) {
      layer.labels.forEach((label, item) => {
        const point = this.at(layer.shapes[item][0][0]);
        const spot = labelSpots(point, Math.min(limit, textWidth(label) * size / 12), segments).find(fits);
        if (!spot || covers(spot)) return;
        placed.push(spot);
        this.#sheet.text([spot.left, spot.y], label, { size, limit, halo: true });
      });
    }
  }

  /** A bar of a round length, and for lon,lat where the map is. */
  scaleBar() {
    const { left, top, width, height, zoom, magnification } = this.#box;
    const { centre, length: step, unit } = this.#map;
    const length = vega.scale("linear")().domain([0, step * width / zoom]).ticks(6)[1];
    const [x, y, pixels] = [left + 8, top + height - 10, length / step * zoom];
    this.#sheet.path(pathThrough([[x, y - 3], [x, y], [x + pixels, y], [x + pixels, y - 3]]), { stroke: QUIET });
    const label = unit === "m" && length >= 1000 ? `${length / 1000} km` : `${Number(length.toPrecision(2))} ${unit}`.trim();
    this.#sheet.text([x + pixels + 4, y - 1], label, { size: 10, colour: QUIET, halo: true });
    if (centre && width > 270 && magnification === 1) {
      const degrees = (angle, sides) => `${Math.abs(angle).toFixed(3)}°${sides[Number(angle < 0)]}`;
      const where = `centre ${degrees(centre[1], "NS")} ${degrees(centre[0], "EW")}`;
      this.#sheet.text([left + width - 6, y - 1], where, { size: 10, colour: QUIET, align: "right", halo: true });
    }
  }

  #raster(layer, colourAt, shaded) {
    const varies = /[^A ]/.test(layer.cells);
    const grey = vega.interpolateColors([varies ? "#aab2bb" : "#e6e9ec", "#f1f3f5"]);
    const colours = [...layer.cells].map((letter, cell) => {
      const colour = colourAt(cell);
      if (colour !== undefined) return colour;
      return letter === " " ? null : grey(shareOf(letter));
    });
    const [xs, ys] = [0, 1].map((axis) => vega.extent(layer.corners.map((corner) => this.at(corner)[axis])));
    this.#sheet.image([xs[0], ys[0]], [xs[1], ys[1]], layer.columns, colours);
    if (!shaded && varies) this.#sheet.colourBar(layer.name, layer.range, grey);
  }

  /** Coloured sites touch, unless there are areas to see between them. Those in clusters shrink. */
  #siteRadius(layer) {
    const limits = [this.spacing / 2.4];
    if (this.#areas.length) limits.push(Math.max(this.spacing / 4.2, 2.4));
    if (layer.kind === "points" && layer.shapes.length <= 200) {
      limits.push(Math.max(0.6 * usualGap(layer.shapes.map((parts) => this.at(parts[0][0]))), 4));
    }
    return clamp(Math.min(...limits), 1.2, 8);
  }

  #shapes(layer, colourAt, shaded) {
    const plain = this.#map.layers.some(({ kind }) => kind === "raster") ? FAINT : BACKDROP;
    const sheet = this.#sheet;
    const radius = shaded ? this.#siteRadius(layer) : clamp(this.spacing / 7, 0.6, 1.8);
    const ringed = radius >= 4 && !this.#areas.length;
    const thickness = shaded ? clamp(this.spacing / 12, 1.3, 5) : 1;
    const draw = {
      points: (parts, colour) => sheet.symbol(parts[0][0], radius, {
        fill: colour ?? (shaded ? "white" : plain), strokeWidth: 0.5,
        stroke: colour === null || ringed ? QUIET : "transparent",
      }),
      lines: (parts, colour) => sheet.path(parts.map((part) => pathThrough(part)).join(""), {
        stroke: colour ?? BACKDROP, strokeWidth: colour ? thickness : Math.min(thickness, 1),
      }),
      polygons: (parts, colour) => sheet.path(parts.map(ringPath).join(""), {
        fill: colour === undefined ? AREA_FILL : colour ?? "white", strokeWidth: 0.7,
        stroke: "first" in layer ? "#9a9587" : AREA_FILL,
      }),
    }[layer.kind];
    // A crowd of plain points would hide the sites.
    if (layer.kind === "points" && !("first" in layer) && this.spacing < 45) return;
    layer.shapes.forEach((parts, item) => draw(parts.map((part) => part.map((point) => this.at(point))), colourAt(item)));

    const name = layer.stride > 1 ? `${layer.name}, one in ${layer.stride}` : layer.name;
    const sample = { points: [[9, 0]], lines: [[0, 0], [18, 0]], polygons: [[3, -5], [15, -5], [15, 5], [3, 5]] };
    const drawSample = ([x, y]) => draw([sample[layer.kind].map(([dx, dy]) => [x + dx, y + dy])], shaded ? null : undefined);
    if (!shaded || layer.stride > 1) sheet.key(name, drawSample);
    if (shaded && layer.shapes.some((_, item) => colourAt(item) === null)) sheet.key("no data", drawSample);
  }
}

/** Adds a menu of these cases if they are several. `onChoice` gets the case's number. */
function mapCaseMenu(figure, cases, numbers, onChoice) {
  if (cases.length > 1) {
    figure.menu("Case", numbers.map((number) => cases[number].name), (index) => onChoice(numbers[index]));
  }
}
