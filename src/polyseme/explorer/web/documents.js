// The map of documents, their clusters, a search, and one document with those most like it.

import { ask, once } from "./api.js";
import { h, swatch } from "./dom.js";
import { mapPane } from "./map.js";
import { chips, count, problem, scoreBar, wordLink } from "./parts.js";
import { FRESH, go, link } from "./route.js";

const open = (row, ...children) => link({ document: row, at: null }, children);

// Where blank lines part the paragraphs, single line breaks are only wrapping.
const unwrapped = (text) => (/\n\s*\n/.test(text) ? text.replace(/(?<=\S)[ \t\r]*\n(?![ \t\r]*\n)/g, " ") : text);

function matchList(matches) {
  const item = ({ row, document, score, opening }) =>
    h("li", {}, h("div", {}, open(row, document), h("div.muted.opening", {}, opening)), scoreBar(score));
  return h("ol.ranked", {}, matches.map(item));
}

async function overview() {
  const { clusters, empty } = await once("clusters", () => ask("clusters"));
  const card = ({ number, size, keywords, typical, colour }) =>
    h("section.cluster", {},
      h("h3", {}, h("span", {}, swatch(colour), `Cluster ${number}`), h("span.muted", {}, count(size, "document"))),
      chips(keywords.slice(0, 8).map((word) => wordLink(word, { view: "words" }))),
      h("p.muted", {}, "Most typical: ", open(typical[0].row, typical[0].document)),
    );
  const note = empty > 0 && h("p.muted", {}, `Left out for having no words: ${count(empty, "document")}.`);
  return { panel: [h("h2", {}, count(clusters.length, "cluster")), note, clusters.map(card)], rows: [] };
}

async function search(q) {
  const matches = await ask("matches", { q });
  const panel = [h("h2", {}, q), h("h3", {}, "Closest documents"), matchList(matches)];
  return { panel, rows: matches.map(({ row }) => row) };
}

async function reading(row) {
  const { name, facts, text, complete, similar } = await ask("document", { row });
  const panel = [
    h("h2", {}, name),
    h("p.muted", {}, facts),
    h("div.text", { tabIndex: 0 }, unwrapped(text), !complete && h("p.muted", {}, "Only the beginning is shown.")),
    h("h3", {}, "Most like it"),
    matchList(similar),
  ];
  return { panel, rows: [Number(row), ...similar.map((match) => match.row)] };
}

export async function documentsView({ q, document }) {
  const content = document ? reading(document) : q ? search(q) : overview();
  const { panel, rows } = await content.catch((error) => ({ panel: problem(error), rows: [] }));
  const map = mapPane("document-map", {}, (viewer) => {
    viewer.onPick = (point) => go({ document: viewer.scene.rows[point] });
    viewer.strong = rows.map((row) => viewer.scene.rows.indexOf(row)).filter((i) => i >= 0);
  });
  const back = (document || q) && link({ ...FRESH, q: null }, "← All clusters");
  return h("main.split", {}, h("aside", {}, back, panel), map);
}
