// The parts around a viewer: its legend and its box for finding a label.

import { h, swatch } from "./dom.js";
import { colourOf } from "./marks.js";

// Pressing an entry shows that group alone; pressing it again shows them all.
export function legend(viewer) {
  const entries = viewer.scene.legend.map((name, group) => {
    const onclick = () => {
      viewer.soloGroup = viewer.soloGroup === group ? null : group;
      entries.forEach((entry, other) => (entry.ariaPressed = other === viewer.soloGroup));
      viewer.redraw();
    };
    return h("button", { onclick, ariaPressed: false }, swatch(colourOf(viewer.scene, group)), name);
  });
  return h("div.legend", {}, entries);
}

export function finder(viewer) {
  const { labels, strong } = viewer.scene;
  const oninput = ({ target }) => {
    const typed = target.value.trim().toLowerCase();
    const find = (test) => labels.findIndex((label) => test(label.toLowerCase()));
    const exact = find((label) => label === typed);
    const point = exact >= 0 ? exact : find((label) => label.startsWith(typed));
    const found = Boolean(typed) && point >= 0;
    target.ariaInvalid = Boolean(typed) && !found;
    viewer.strong = found ? [point] : strong;
    if (found) viewer.focus(point);
    else viewer.move((camera) => camera.reset());
  };
  return h("input", { type: "search", placeholder: "Find a word", ariaLabel: "Find a word", oninput });
}
