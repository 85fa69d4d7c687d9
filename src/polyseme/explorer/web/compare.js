// One query in two models, side by side.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { chips, count, modelPicker, neighbourList, problem, wordLink } from "./parts.js";

const ROWS = 20;

export async function compareView({ q, model = 0, other }, about) {
  other ??= Number(model) === 1 ? 0 : 1;
  const sides = Object.entries({ model, other });
  const answers = q ? await Promise.allSettled(sides.map(([, model]) => ask("neighbours", { q, model, k: ROWS }))) : [];
  const [left = [], right = []] = answers.map(({ value }) => value?.neighbours.map(({ word }) => word));
  const shared = left.filter((word) => right.includes(word));
  const column = ([key, chosen], side) => {
    const { value, reason } = answers[side] ?? {};
    return h("section", {},
      modelPicker(about.models, key, chosen),
      h("p.muted", {}, about.models[chosen]?.summary, value?.count > 0 && `; ${count(value.count, "use")}`),
      reason && problem(reason),
      value && neighbourList(value.neighbours, (word) => !shared.includes(word)),
    );
  };
  const overlap = `The models share ${shared.length} of the ${left.length} nearest words. Shaded words are on one side only.`;
  return h("main.page.compare", {},
    h("h2", {}, q ?? "Compare two models"),
    !q && [h("p", {}, "Search for a word to see its neighbours in both."), chips(about.models[0].examples.map((w) => wordLink(w)))],
    left.length > 0 && right.length > 0 && h("p", {}, overlap),
    h("div.columns", {}, sides.map(column)),
  );
}
