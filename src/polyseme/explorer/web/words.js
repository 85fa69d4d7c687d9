// A word or a sum of words: its neighbours, its lines, and its place on the map.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { mapPane } from "./map.js";
import { chips, count, later, line, modelPicker, neighbourList, problem, wordLink } from "./parts.js";
import { FRESH, go, link } from "./route.js";

function welcome(about, model) {
  return [
    h("h2", {}, "Look up a word"),
    h("p", {}, "Search above, or pick a word on the map. Scroll to zoom: rarer words appear as you go in."),
    h("p", {}, "Words can be added and subtracted, as in ", h("code", {}, "king - man + woman"), "."),
    h("h3", {}, "Try one"),
    chips((about.models[model] ?? about.models[0]).examples.map((word) => wordLink(word))),
  ];
}

async function usage(word) {
  const { collocates, lines } = await ask("usage", { q: word });
  if (!lines.length) return h("p.muted", {}, "The corpus does not have this word.");
  return [
    collocates.length && h("h3", {}, "Often beside it"),
    chips(collocates.map((other) => wordLink(other))),
    h("h3", {}, "In the text ", link({ ...FRESH, view: "senses", q: word }, "Senses and all lines →")),
    ...lines.map((use) => link({ ...FRESH, view: "documents", q: null, document: use.document }, line(use))),
  ];
}

function answer(found, about) {
  return [
    h("h2", {}, found.query, " ", h("span.muted", {}, found.count > 0 && count(found.count, "use"))),
    found.notes.map((note) => h("p.muted", {}, note)),
    found.forms.length > 0 && [h("h3", {}, "Forms"), chips(found.forms.map((word) => wordLink(word)))],
    h("h3", {}, "Nearest words"),
    neighbourList(found.neighbours),
    about.corpus && found.word && later("Reading the corpus…", usage(found.word), "div.usage"),
  ];
}

export async function wordsView({ q, model = 0 }, about) {
  let [panel, marked] = [welcome(about, model), []];
  if (q) {
    try {
      const found = await ask("neighbours", { q, model });
      panel = answer(found, about);
      marked = [found.word, ...found.neighbours.map(({ word }) => word)];
    } catch (error) {
      panel = problem(error);
    }
  }
  const map = mapPane("word-map", { model: String(model) }, (viewer) => {
    viewer.onPick = (point) => go({ ...FRESH, q: viewer.scene.labels[point] });
    viewer.strong = marked.map((word) => viewer.scene.labels.indexOf(word)).filter((i) => i >= 0);
    if (viewer.strong.length) viewer.focus(viewer.strong[0]);
  });
  const picker = about.models.length > 1 && modelPicker(about.models, "model", model);
  return h("main.split", {}, h("aside", {}, picker, panel), map);
}
