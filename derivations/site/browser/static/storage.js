// What a reader typed, kept in their browser. Where that is forbidden, it lasts as long as the page.
const VERSION = 1;
const SITE = new URL("../../..", import.meta.url).pathname;
const unsaved = new Map();

export function stored(name) {
  try {
    const { version, value } = JSON.parse(unsaved.get(name) ?? localStorage.getItem(`derivations.${name}:${SITE}`));
    return version === VERSION ? value : undefined;
  } catch {
    return undefined;
  }
}

export function store(name, value) {
  const text = JSON.stringify({ version: VERSION, value });
  try {
    localStorage.setItem(`derivations.${name}:${SITE}`, text);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, text);
  }
}
