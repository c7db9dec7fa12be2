// Lays out a figure that has a panel for each case.

const MOST_PANELS = 4;
const PANEL_GAP = 24;

/**
 * Shows a few panels together, and gives more a menu. `specOf(shown, width)` returns the
 * specification for those on show. Menus with the same choices turn together.
 */
function showPanels(figure, panels, specOf, most = MOST_PANELS) {
  const show = (shown) => figure.plot((width) => specOf(shown, width));
  if (panels.length <= most) return show(panels);

  const titles = panels.map((panel) => panel.title);
  const topic = JSON.stringify(titles);
  const announce = (detail) => dispatchEvent(new CustomEvent(topic, { detail }));
  const menu = figure.menu("Show", titles, announce);
  addEventListener(topic, ({ detail: index }) => {
    menu.selectedIndex = index;
    show([panels[index]]);
  });
  return show([panels[0]]);
}

/** Sets panels in even rows. `specOf(panel, room)` draws one, with its axes, in that much width. */
function panelGrid(panels, { width, least, most }, specOf) {
  const fitting = Math.max(1, Math.floor((width + PANEL_GAP) / (least + PANEL_GAP)));
  const columns = Math.ceil(panels.length / Math.ceil(panels.length / fitting));
  const room = Math.min(most, Math.floor((width + PANEL_GAP) / columns - PANEL_GAP));
  return {
    columns,
    spacing: PANEL_GAP,
    concat: panels.map((panel) => ({
      ...specOf(panel, room),
      ...(panel.title && { title: titleOf(panel.title, room - 12) }),
    })),
  };
}

/** The least and the greatest of some numbers, and a little room beyond each. */
function paddedExtent(values, logarithmic = false) {
  const [least = 1, most = 1] = vega.extent(values.filter(Number.isFinite));
  if (logarithmic) return [least / 1.5, most * 1.5];
  const margin = 0.04 * (most - least) || 0.1 * Math.abs(most) || 0.1;
  return [least - margin, most + margin];
}
