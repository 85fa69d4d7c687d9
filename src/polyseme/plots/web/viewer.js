// A scene on a canvas that pans, zooms and names the point under the pointer.

import { drawAxes } from "./axes.js";
import { Camera } from "./camera.js";
import { h } from "./dom.js";
import { listen } from "./gestures.js";
import { Labeller } from "./labels.js";
import { colourOf, drawBars, drawDot, drawDots, drawLines, drawLinks } from "./marks.js";

const CROWD = 300;
const MOST_TRIES = 900;
const REACH = 12;
const INK = "#1d2330";

export class Viewer {
  onPick = null;
  onMove = null;
  #frame = null;

  constructor(scene, { plainWheel = false } = {}) {
    Object.assign(this, { scene, strong: scene.strong, soloGroup: null });
    this.camera = new Camera(scene);
    this.labeller = new Labeller();
    this.canvas = h("canvas", { tabIndex: 0, role: "img", ariaLabel: scene.title, viewer: this });
    this.tip = h("div.tip", { hidden: true });
    const button = (text, title, change) =>
      h("button", { title, ariaLabel: title, onclick: () => this.move(change) }, text);
    const zoom = h("div.zoom", {},
      button("+", "Zoom in", (camera) => camera.zoomBy(1.8)),
      button("−", "Zoom out", (camera) => camera.zoomBy(1 / 1.8)),
      button("↺", "Show everything", (camera) => camera.reset()),
    );
    this.node = h("div.viewer", {}, this.canvas, zoom, this.tip);
    listen(this.canvas, this, { plainWheel });
    new ResizeObserver(() => this.draw()).observe(this.node);
  }

  move(change) {
    change(this.camera);
    this.tip.hidden = true;
    this.redraw();
    this.onMove?.();
  }

  // Centre on a point, close enough that about `crowd` others are in view.
  focus(point, crowd = 70) {
    this.camera.centre = [this.camera.x[point], this.camera.y[point]];
    this.camera.zoom = Math.max(1, Math.sqrt(this.scene.x.length / crowd));
    this.redraw();
  }

  hover(left, top) {
    const point = this.#pointAt(left, top);
    const text = [this.scene.labels[point], this.scene.notes[point]].filter(Boolean).join("\n");
    this.canvas.classList.toggle("pointing", point !== undefined && Boolean(this.onPick));
    Object.assign(this.tip, { hidden: !text, textContent: text });
    const x = Math.max(0, Math.min(left + 14, this.node.clientWidth - this.tip.offsetWidth));
    const below = top + 14 + this.tip.offsetHeight < this.node.clientHeight;
    this.tip.style.translate = `${x}px ${below ? top + 14 : top - 8 - this.tip.offsetHeight}px`;
  }

  pick(left, top) {
    const point = this.#pointAt(left, top);
    if (point !== undefined) this.onPick?.(point);
  }

  redraw() {
    this.#frame ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.#frame = null;
    const { scene, camera, canvas } = this;
    const { clientWidth: width, clientHeight: height } = this.node;
    if (!width || !height) return;
    // Setting the size also clears the canvas and resets the pen.
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    camera.resize(width, height);
    const view = (this.view = camera.view());
    if (this.soloGroup !== null) view.visible = view.visible.filter((i) => scene.groups[i] === this.soloGroup);
    if (scene.axes) drawAxes(pen, camera, scene);
    pen.beginPath();
    pen.rect(camera.frame.left, 0, camera.frame.width, camera.frame.height);
    pen.clip();
    ({ dots: drawDots, arrows: drawDots, line: drawLines, bars: drawBars })[scene.mark]?.(pen, scene, view);
    drawLinks(pen, scene, view);
    this.#drawLabels(pen, view);
  }

  #drawLabels(pen, { lefts, tops, visible }) {
    const { scene, camera, labeller, strong } = this;
    const colour = (i) => (scene.groups.length ? colourOf(scene, scene.groups[i]) : INK);
    const caption = scene.mark === "tree";
    for (const i of caption ? [] : strong) {
      const radius = i === strong[0] ? 6 : 4.5;
      drawDot(pen, lefts[i], tops[i], radius + 1.5, scene.labels.length ? "white" : INK);
      drawDot(pen, lefts[i], tops[i], radius, colour(i));
    }
    labeller.begin(pen, camera.frame);
    for (const [x, y, text, group] of scene.captions) {
      const style = { colour: colourOf(scene, group), bold: true, caption: true, gap: 3 };
      if ((this.soloGroup ?? group) === group) labeller.write(text, camera.left(x), camera.top(y), style);
    }
    if (!scene.labels.length) return;
    for (const i of strong) labeller.write(scene.labels[i], lefts[i], tops[i], { colour: INK, bold: true, caption });
    // Where only some labels can be shown anyway, they get room to breathe.
    const gap = visible.length > CROWD ? 12 : 0;
    for (const i of visible.slice(0, MOST_TRIES)) {
      if (!scene.labels[i] || strong.includes(i)) continue;
      labeller.write(scene.labels[i], lefts[i], tops[i], { colour: visible.length > 10 * CROWD ? INK : colour(i), gap, caption, before: scene.links.some(([tail]) => tail === i) });
    }
  }

  #pointAt(left, top) {
    if (!this.view) return undefined;
    const { lefts, tops, visible } = this.view;
    if (this.scene.mark === "bars") return visible.find((i) => lefts[i] <= left && left < lefts[i + 1]);
    const under = this.labeller.boxes?.find(
      (box) => left > box.left && left < box.left + box.width && top > box.top && top < box.top + box.height,
    );
    if (under && this.scene.labels.includes(under.label)) return this.scene.labels.indexOf(under.label);
    let [nearest, best] = [undefined, REACH ** 2];
    for (const i of visible) {
      const distance = (lefts[i] - left) ** 2 + (tops[i] - top) ** 2;
      if (distance < best) [nearest, best] = [i, distance];
    }
    return nearest;
  }
}
