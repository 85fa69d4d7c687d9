// The header, and the view that the address asks for.

import { ask } from "./api.js";
import { compareView } from "./compare.js";
import { documentsView } from "./documents.js";
import { h } from "./dom.js";
import { problem } from "./parts.js";
import { FRESH, current, link } from "./route.js";
import { searchBox } from "./search.js";
import { sensesView } from "./senses.js";
import { wordsView } from "./words.js";

const about = await ask("about");
const VIEWS = [
  { key: "words", name: "Words", build: wordsView, hint: "A word, or king - man + woman" },
  about.corpus && { key: "senses", name: "Senses", build: sensesView, hint: "A word with several meanings" },
  about.corpus && { key: "documents", name: "Documents", build: documentsView, hint: "Describe a document" },
  about.models.length > 1 && { key: "compare", name: "Compare", build: compareView, hint: "A word to compare" },
].filter(Boolean);

const search = searchBox();
const tabs = h("nav");
const source = h("span.muted", {}, about.corpus ?? about.models[0].summary);
document.body.append(h("header", {}, h("a.brand", { href: "#" }, "Polyseme"), search.node, tabs, source), h("main"));

let turns = 0;

async function show() {
  const turn = ++turns;
  const state = current();
  const view = VIEWS.find(({ key }) => key === state.view) ?? VIEWS[0];
  document.title = [state.q, view.name, "Polyseme"].filter(Boolean).join(" · ");
  Object.assign(search.input, { value: state.q ?? "", placeholder: view.hint });
  const tab = ({ key, name }) =>
    Object.assign(link({ ...FRESH, view: key }, name), { ariaCurrent: key === view.key ? "page" : null });
  tabs.replaceChildren(...VIEWS.map(tab));
  document.body.ariaBusy = true;
  const main = await view.build(state, about).catch((error) => h("main.page", {}, problem(error)));
  if (turn !== turns) return;
  const old = document.querySelector("main");
  // A correction redraws the same page of lines, and the reader should keep their place in it.
  main.dataset.page = JSON.stringify({ ...state, edits: null });
  const scrolled = [...old.children].map((pane) => pane.scrollTop);
  old.replaceWith(main);
  if (old.dataset.page === main.dataset.page) [...main.children].forEach((pane, i) => (pane.scrollTop = scrolled[i]));
  document.body.ariaBusy = false;
}

addEventListener("hashchange", show);
show();
