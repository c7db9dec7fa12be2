// A sheet of marks placed in pixels, with a key below them. Maps are drawn on it.

/** The SVG path through some `[x, y]`. */
function pathThrough(points, closed = false) {
  return `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}${closed ? "Z" : ""}`;
}

class MapSheet {
  #groups = [];
  #keys = new Map();

  constructor(width) {
    this.width = width - 2 * THEME.padding;
    this.height = 0;
    this.clip(false);
  }

  /** Cuts what is drawn from now on to an SVG path, or with false to nothing. */
  clip(path) {
    this.#groups.push({ clip: path && { path }, images: [], marks: [], texts: [] });
  }

  /** A Vega symbol of this radius. `style` may have `shape`, `fill`, `stroke` and `strokeWidth`. */
  symbol([x, y], radius, style) {
    const plain = { shape: "circle", fill: "transparent", stroke: "transparent", strokeWidth: 1 };
    this.#groups.at(-1).marks.push({ ...plain, ...style, x, y, size: 4 * radius ** 2 });
  }

  path(path, style) {
    this.symbol([0, 0], 1, { ...style, shape: path });
  }

  /** A cross where a vehicle was lost, with its entry in the key. */
  loss(point) {
    const cross = ([x, y]) => {
      const path = pathThrough([[x - 4, y - 4], [x + 4, y + 4]]) + pathThrough([[x - 4, y + 4], [x + 4, y - 4]]);
      this.path(path, { stroke: "white", strokeWidth: 4.5 });
      this.path(path, { stroke: "#b2182b", strokeWidth: 2.2 });
    };
    cross(point);
    this.key("vehicle lost on this leg", ([x, y]) => cross([x + 9, y]));
  }

  /** Fills a box with rows of cells. Each of `colours` is "rgb(...)", or null for none. */
  image([x, y], [x2, y2], columns, colours) {
    const canvas = element("canvas", { width: columns, height: colours.length / columns });
    const pixels = new ImageData(canvas.width, canvas.height);
    colours.forEach((colour, at) => {
      if (colour) pixels.data.set([...colour.match(/[\d.]+/g).slice(0, 3).map(Number), 255], 4 * at);
    });
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    this.#groups.at(-1).images.push({ x, y, x2, y2, url: canvas.toDataURL() });
  }

  /** Text that would be wider than `limit` is cut short. A `halo` sets it off from a map. */
  text([x, y], text, { halo, ...style } = {}) {
    const plain = { align: "left", size: 12, colour: INK, weight: "normal", limit: this.width };
    const entry = { ...plain, ...style, x, y, text };
    this.#groups.at(-1).texts.push(...(halo ? [{ ...entry, halo: "white" }] : []), entry);
  }

  /** Adds an entry to the key, once. `draw(point)` draws its sample, which is `width` wide. */
  key(label, draw, width = 18, height = 22) {
    this.#keys.set(`${label} ${width}`, { label, draw, width, height });
  }

  /** Adds a colour bar to the key. `colourOf` takes a share of the range. */
  colourBar(label, range, colourOf) {
    const width = 130;
    const scale = vega.scale("linear")().domain(range).range([0, width]);
    const colours = Array.from({ length: 61 }, (_, step) => colourOf(step / 60));
    const draw = ([x, y]) => {
      this.image([x, y - 5], [x + width, y + 5], colours.length, colours);
      for (const tick of scale.ticks(3)) {
        this.path(pathThrough([[x + scale(tick), y + 5], [x + scale(tick), y + 8]]), { stroke: QUIET });
        this.text([x + scale(tick), y + 16], Number(tick.toPrecision(9)).toString(), { align: "center", size: 10 });
      }
    };
    this.key(label, draw, width + 4, 38);
  }

  /** The Vega-Lite specification. Call it once, when all is drawn. */
  spec(description) {
    this.clip(false);
    this.#drawKey();
    const asGiven = (...fields) => Object.fromEntries(fields.map((field) =>
      [field, { field, type: field === "shape" ? "nominal" : "quantitative", scale: null, axis: null }]));
    const own = (field) => ({ expr: `datum.${field}` });
    const layers = ({ clip, images, marks, texts }) => [
      [images, { type: "image", url: own("url"), aspect: false, smooth: false },
        { ...asGiven("x", "y"), x2: { field: "x2" }, y2: { field: "y2" } }],
      [marks, {
        type: "point", fill: own("fill"), stroke: own("stroke"), strokeWidth: own("strokeWidth"),
        strokeCap: "round", strokeJoin: "round",
      }, asGiven("x", "y", "size", "shape")],
      [texts, {
        type: "text", text: own("text"), align: own("align"), baseline: "middle", limit: own("limit"),
        fontSize: own("size"), fontWeight: own("weight"), fill: own("colour"), stroke: own("halo"),
        strokeWidth: 2.5, strokeJoin: "round",
      }, asGiven("x", "y")],
    ].filter(([values]) => values.length)
      .map(([values, mark, encoding]) => ({ data: { values }, mark: { ...mark, clip, aria: false }, encoding }));
    const { width, height } = this;
    return { description, width, height, autosize: "none", layer: this.#groups.flatMap(layers) };
  }

  /** Colour bars come first, and entries wrap. */
  #drawKey() {
    const margin = 8;
    let [x, top] = [Infinity, 0];
    for (const entry of [...this.#keys.values()].sort((a, b) => b.height - a.height)) {
      const room = this.width - entry.width - 2 * margin;
      const labelWidth = Math.min(textWidth(entry.label), room);
      if (x + entry.width + margin + labelWidth > this.width) [x, top] = [margin, this.height];
      entry.draw([x, top + 11]);
      this.text([x + entry.width + 5, top + 11], entry.label, { limit: room });
      x += entry.width + labelWidth + 24;
      this.height = Math.max(this.height, top + entry.height);
    }
  }
}
