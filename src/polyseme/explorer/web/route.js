// All that the page shows follows from its address, so links can be shared and Back works.

import { h } from "./dom.js";

export function current() {
  return { view: "words", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

function hash(changes) {
  const state = Object.entries({ ...current(), ...changes });
  return `#${new URLSearchParams(state.filter(([, value]) => value !== null && value !== ""))}`;
}

// What was picked, edited or zoomed belongs to one query in one view.
export const FRESH = { document: null, edits: null, sense: null, page: null, order: null, at: null };

export const go = (changes) => (location.hash = hash(changes));
export const link = (changes, ...children) => h("a", { href: hash(changes) }, children);

// Panning is not worth a step of history, but a shared link should still show the same place.
export const remember = (changes) => history.replaceState(null, "", hash(changes));
