// The notes that a reader has typed, the latest first. Opening other notes never overwrites them.
import { store, stored } from "./storage.js";

const MOST = 12;
const MOST_CHARACTERS = 1_000_000; // of the older ones together, so that the latest has room

export function drafts() {
  const found = stored("playground");
  return Array.isArray(found) ? found.filter((each) => typeof each === "string") : [];
}

// `edited` is the draft that `text` grew out of, if any.
export function saveDraft(text, edited) {
  let room = MOST_CHARACTERS;
  const older = drafts().filter((each) => each !== edited && each !== text && (room -= each.length) > 0);
  store("playground", [text, ...older].filter((each) => each.trim()).slice(0, MOST));
}
