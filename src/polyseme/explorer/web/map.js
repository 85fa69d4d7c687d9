// A map that outlives the views which show it, and whose position is part of the address.

import { ask, once } from "./api.js";
import { h } from "./dom.js";
import { later } from "./parts.js";
import { current, remember } from "./route.js";
import { Viewer } from "./viewer.js";

async function load(name, parameters) {
  const viewer = new Viewer(await ask(name, parameters), { plainWheel: true });
  let timer;
  viewer.onMove = () => {
    const { centre, zoom } = viewer.camera;
    const at = [...centre, zoom].map((value) => Number(value.toPrecision(5))).join("_");
    const moved = location.hash;
    clearTimeout(timer);
    timer = setTimeout(() => location.hash === moved && remember({ at }), 200);
  };
  return viewer;
}

// `arrange` marks and frames the points of the present query.
export function mapPane(name, parameters, arrange) {
  const opened = location.hash;
  const shown = once(JSON.stringify([name, parameters]), () => load(name, parameters)).then((viewer) => {
    if (location.hash !== opened) return []; // A later view has the map now.
    viewer.camera.reset();
    arrange(viewer);
    const at = (current().at ?? "").split("_").map(Number);
    if (at.length === 3 && at.every(Number.isFinite) && at[2] > 0) {
      Object.assign(viewer.camera, { centre: at.slice(0, 2), zoom: at[2] });
    }
    viewer.redraw();
    return [viewer.node, h("div.muted", {}, `${viewer.scene.title}. ${viewer.scene.subtitle}`)];
  });
  return later("Laying out the map…", shown, "figure.map");
}
