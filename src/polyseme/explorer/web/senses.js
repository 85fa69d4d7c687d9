// A word's senses and their lines. A person's edits are a list in the address, so Back undoes one.

import { address, ask, once } from "./api.js";
import { h, swatch } from "./dom.js";
import { chips, count, later, line, wordLink } from "./parts.js";
import { FRESH, current, go, link } from "./route.js";

const ORDERS = { typical: "most typical first", doubtful: "most doubtful first", text: "in text order" };

function edit(change, also = {}) {
  go({ edits: JSON.stringify([...JSON.parse(current().edits ?? "[]"), change]), ...also });
}

// Merging is renaming a sense to the name of another.
function rename(old, name) {
  if (name && name !== old) edit([old, name], current().sense === old ? { sense: name } : {});
}

const options = (names, chosen) => names.map((name) => h("option", { value: name, selected: name === chosen }, name));

function card(sense, names, shown) {
  const others = names.filter((name) => name !== sense.name);
  const onchange = ({ target }) => rename(sense.name, target.value.trim());
  return h(sense.name === shown ? "section.sense.shown" : "section.sense", {},
    h("div.title", {},
      swatch(sense.colour),
      h("input", { value: sense.name, ariaLabel: `Name of sense ${sense.name}`, title: "Type to rename", onchange }),
      h("span.muted", {}, `${Math.round(sense.share * 100)}%`),
    ),
    chips(sense.words.map((word) => wordLink(word, { view: "words" }))),
    h("div.title", {},
      link({ sense: sense.name, page: null }, count(sense.uses, "line")),
      others.length > 0 &&
        h("select", { ariaLabel: `Merge ${sense.name} into`, onchange }, h("option", { value: "" }, "Merge into…"), options(others)),
    ),
  );
}

function row(use, found) {
  const names = found.senses.map(({ name }) => name);
  const { colour } = found.senses[names.indexOf(use.sense)];
  const correct = (name) => name && edit([use.row, name]);
  const onchange = ({ target }) => {
    const name = target.value || prompt("Name the new sense")?.trim();
    target.value = use.sense;
    correct(name);
  };
  return h(use.corrected ? "tr.corrected" : "tr", {},
    h("td", {}, h("select", { ariaLabel: "Sense of this line", style: { color: colour }, onchange },
      options(names, use.sense), h("option", { value: "" }, "New sense…"))),
    h("td.number.muted", { title: use.evidence }, use.corrected ? "yours" : use.confidence.toFixed(2)),
    h("td", { title: use.text }, line(use, colour)),
    h("td.source", {}, link({ ...FRESH, view: "documents", q: null, document: use.document }, use.source)),
  );
}

function lines(found, { q, edits, order = "typical" }) {
  const { sense, page, pages } = found;
  const orders = Object.entries(ORDERS).map(([value, text]) => h("option", { value, selected: value === order }, text));
  return h("section.lines", {},
    h("div.tools", {},
      h("strong", {}, sense ? `Lines of “${sense}”` : "All lines"),
      sense && link({ sense: null, page: null }, "show all"),
      h("select", { ariaLabel: "Order", onchange: ({ target }) => go({ order: target.value, page: null }) }, orders),
      h("span.muted.status", { role: "status" }, found.status),
      edits && link({ edits: null, sense: null, page: null }, "Discard edits"),
      h("a.button", { href: address("senses.tsv", { q, edits }), download: `${found.word}-senses.tsv` }, "Download labels"),
    ),
    h("table", {},
      h("thead", {}, h("tr", {}, ["Sense", "Score", "Line", "Document"].map((name) => h("th", {}, name)))),
      h("tbody", {}, found.lines.map((use) => row(use, found))),
    ),
    pages > 1 && h("p.tools", {},
      page > 1 && link({ page: page - 1 }, "← Previous"),
      h("span.muted", {}, `Page ${page} of ${pages}`),
      page < pages && link({ page: page + 1 }, "Next →"),
    ),
  );
}

function welcome() {
  const ranked = once("ambiguous", () => ask("ambiguous")).then((words) => chips(words.map((w) => wordLink(w))));
  return h("main.page", {},
    h("h2", {}, "Find a word's senses"),
    h("p", {}, "Search for a word. Then rename or merge its senses, correct a few lines, and the rest are relabelled to match."),
    h("h3", {}, "The most ambiguous words here"),
    later("Ranking words…", ranked),
  );
}

export async function sensesView(state) {
  const { q, edits, sense, order, page } = state;
  if (!q) return welcome();
  const found = await ask("senses", { q, edits, sense, order, page });
  const names = found.senses.map(({ name }) => name);
  const summary = `${count(found.uses, "use")}, ${count(names.length, "sense")}`;
  return h("main.split.senses", {},
    h("aside", {}, h("h2", {}, found.word, " ", h("span.muted", {}, summary)), found.senses.map((one) => card(one, names, sense))),
    lines(found, state),
  );
}
