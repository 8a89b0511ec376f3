// Checks notes. As under the command, a step that runs away is left unchecked, and the rest go on.
import { call } from "./runtime.js";

const MOST_STOPS = 3; // each one costs a new start of Python

export async function checkNotes(text, { signal, onProgress }) {
  const stopped = {};
  for (;;) {
    let job;
    const watch = (progress) => {
      job = progress.job;
      onProgress(progress);
    };
    try {
      return await call("notes.check", { text, stopped }, { signal, onProgress: watch });
    } catch (failure) {
      const ranAway = job && ["timeout", "crashed"].includes(failure.kind);
      if (!ranAway || Object.keys(stopped).length === MOST_STOPS) throw failure;
      stopped[job] = failure.kind;
    }
  }
}
