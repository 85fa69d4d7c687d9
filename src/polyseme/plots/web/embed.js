// Draws each scene that a self-contained page carries.

import { h } from "./dom.js";
import { finder, legend } from "./figure.js";
import { Viewer } from "./viewer.js";

for (const figure of document.querySelectorAll("figure")) {
  const scene = JSON.parse(figure.querySelector("script").textContent);
  const viewer = new Viewer(scene, { plainWheel: Boolean(figure.closest(".alone")) });
  const heading = h("div", {}, h("strong", {}, scene.title), h("div.muted", {}, scene.subtitle));
  const searchable = !scene.axes && scene.labels.length > 60;
  figure.append(h("figcaption", {}, heading, searchable && finder(viewer)), viewer.node, legend(viewer));
}
