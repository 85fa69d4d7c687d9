// Small pieces that several views show.

import { h } from "./dom.js";
import { FRESH, go, link } from "./route.js";

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const wordLink = (word, changes = {}) => link({ ...FRESH, q: word, ...changes }, word);
export const chips = (nodes) => h("div.chips", {}, nodes);
export const waiting = (text) => h("p.waiting", { role: "status" }, text);
export const problem = (error) => h("p.problem", { role: "alert" }, error.message);

// Shows a notice until `work` gives its nodes, and its error if it fails.
export function later(notice, work, selector = "div") {
  const node = h(selector, {}, waiting(notice));
  work.then(
    (content) => node.replaceChildren(...[content].flat().filter(Boolean)),
    (error) => node.replaceChildren(problem(error)),
  );
  return node;
}

export function scoreBar(score) {
  const bar = h("span", { style: { width: `${Math.max(score, 0) * 100}%` } });
  return h("span.score", {}, h("span.bar", {}, bar), score.toFixed(2));
}

export function neighbourList(neighbours, isMarked = () => false) {
  const row = ({ word, score }) => h(isMarked(word) ? "li.marked" : "li", {}, wordLink(word), scoreBar(score));
  return h("ol.ranked", {}, neighbours.map(row));
}

export function line({ before, match, after }, colour = "") {
  return h("div.line", {},
    h("span.before", {}, h("span", {}, before)),
    h("b", { style: { color: colour } }, match),
    h("span.after", {}, after),
  );
}

export function modelPicker(models, key, chosen) {
  const options = models.map(({ name }, i) => h("option", { value: i, selected: i === Number(chosen) }, name));
  return h("select", { ariaLabel: "Model", onchange: ({ target }) => go({ [key]: target.value, at: null }) }, options);
}
