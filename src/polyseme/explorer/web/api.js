// Questions for the server. Its answers never change, so the large ones are kept.

const kept = new Map();

export function address(name, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== "");
  return `api/${name}?${new URLSearchParams(given)}`;
}

export async function ask(name, parameters) {
  const response = await fetch(address(name, parameters)).catch(() => {
    throw new Error("The explorer has stopped. Start it again and reload this page.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export function once(key, make) {
  if (!kept.has(key)) {
    kept.set(key, make());
    kept.get(key).catch(() => kept.delete(key));
  }
  return kept.get(key);
}
