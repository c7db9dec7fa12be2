// Hands each figure of the page to its drawing function, and draws what that asks for.

/** In pixels. Any narrower, and the panels of a map have no room left. */
const LEAST_WIDTH = 240;

/** Makes an element: `element("label", {title: "..."}, "text", child)`. Text stays text. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** What a drawing function works with. Its element's `data-state` is "drawn" when it is at rest. */
class Figure {
  /** Holds the figure's inputs, above the plot. */
  controls = element("div", { className: "controls" });
  /** The Vega view on show. */
  view = null;

  #root;
  #plot = element("div", { className: "plot" });
  #specAt;
  #width;

  constructor(root) {
    this.#root = root;
    root.prepend(this.controls, this.#plot);
    const save = element(
      "button",
      { className: "save", onclick: () => this.#save() },
      "Save as SVG",
    );
    root.querySelector("figcaption").append(save);
    addEventListener("resize", () => {
      if (this.#specAt && this.#plot.clientWidth !== this.#width) this.plot(this.#specAt);
    });
  }

  /**
   * Draws the Vega-Lite specification that `specAt(width)` returns, in place of any earlier one,
   * and again whenever the width changes. A plot that comes out wider is scaled down to fit.
   */
  async plot(specAt) {
    this.#root.dataset.state = "drawing";
    this.#specAt = specAt;
    this.#width = this.#plot.clientWidth;
    const { spec } = vegaLite.compile(specAt(Math.max(this.#width, LEAST_WIDTH)), { config: THEME });
    // Drawing out of sight keeps the page from jumping.
    const container = element("div");
    const view = new vega.View(vega.parse(spec), { renderer: "svg", container });
    this.view?.finalize();
    this.view = view;
    await view.runAsync();
    if (this.view === view) {
      this.#plot.replaceChildren(container);
      this.#root.dataset.state = "drawn";
    }
  }

  /** Adds a menu to the controls. Choosing from it calls `onChoice` with the option's index. */
  menu(label, options, onChoice) {
    const items = options.map((option) => element("option", {}, option));
    const menu = element("select", { onchange: () => onChoice(menu.selectedIndex) }, ...items);
    this.controls.append(element("label", {}, label, menu));
    return menu;
  }

  async #save() {
    const svg = new Blob([await this.view.toSVG()], { type: "image/svg+xml" });
    const href = URL.createObjectURL(svg);
    element("a", { href, download: `${this.#root.dataset.name}.svg` }).click();
    URL.revokeObjectURL(href);
  }
}

// A listener each, so that a figure that fails leaves the others alone.
for (const root of document.querySelectorAll("figure")) {
  addEventListener("DOMContentLoaded", () => {
    const data = JSON.parse(root.querySelector("script").textContent);
    window[root.dataset.draw](new Figure(root), data);
  });
}
