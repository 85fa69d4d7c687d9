// The search box, with suggestions for the term being typed.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { FRESH, current, go } from "./route.js";

// Everything before the last term: up to a spaced + or -, or in free text up to a space.
function stem(text) {
  return text.match(current().view === "documents" ? /^.*\s/ : /^.*(\s[+-]|\+)\s*/)?.[0] ?? "";
}

export function searchBox() {
  let [words, active, asked] = [[], -1, 0];
  const list = h("ul.suggestions", { id: "suggestions", role: "listbox", hidden: true });
  const input = h("input", { type: "search", role: "combobox", ariaLabel: "Search", autocomplete: "off", spellcheck: false });
  input.setAttribute("aria-controls", list.id);

  function show(found, chosen = -1) {
    [words, active] = [found, chosen];
    const options = words.map(({ word, count }, i) =>
      h("li", { role: "option", ariaSelected: i === active, onpointerdown: () => submit(word) },
        word, h("span.muted", {}, count > 0 && count.toLocaleString("en"))),
    );
    list.replaceChildren(...options);
    list.hidden = !words.length;
    input.ariaExpanded = !list.hidden;
  }

  function close() {
    asked++;
    show([]);
  }

  function submit(word) {
    if (word) input.value = stem(input.value) + word;
    close();
    go({ ...FRESH, q: input.value.trim() });
  }

  input.oninput = async () => {
    const turn = ++asked;
    const q = input.value.slice(stem(input.value).length);
    const found = q ? await ask("suggestions", { q, model: current().model }).catch(() => []) : [];
    if (turn === asked) show(found);
  };
  input.onblur = close;
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) show(words, Math.min(Math.max(active + step, -1), words.length - 1));
    else if (event.key === "Enter" && !event.isComposing) submit(words[active]?.word);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  };
  return { node: h("div.search", {}, input, list), input };
}
