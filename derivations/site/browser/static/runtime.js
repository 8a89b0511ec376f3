// Runs the functions of `calls/` in a worker, one at a time. A worker that is stopped is replaced.
import { packs } from "./downloads.js";
import { Failure, unlessCancelled } from "./failure.js";

const PACKS = ["python", "libraries", "checker", "chapters"];
const SECONDS = 30;
const SECONDS_TO_START = 300; // an old phone is slow, not broken
let worker;
let queue = Promise.resolve();

function exchange(message, { signal, onProgress, seconds, transfer = [] }) {
  let timer;
  const reply = new Promise((resolve, reject) => {
    // Ticks are counted, and not the clock, so that the time a phone is asleep does not count.
    let ticks = 0;
    timer = setInterval(() => ++ticks > seconds && reject(new Failure("timeout")), 1000);
    // An error with no message means that the worker's script did not arrive.
    worker.onerror = (event) => reject(new Failure(event.message ? "crashed" : "download", event.message));
    worker.onmessage = ({ data }) => {
      if (data.failure) return reject(new Failure(data.failure, data.message));
      if (!data.progress) return resolve(data.result);
      ticks = 0;
      onProgress?.({ stage: "work", ...data.progress });
    };
    worker.postMessage(message, transfer);
  });
  return unlessCancelled(reply, signal)
    .finally(() => clearInterval(timer))
    .catch((failure) => {
      if (failure.kind !== "python") {
        worker.terminate();
        worker = undefined;
      }
      throw failure;
    });
}

async function ready({ signal, onProgress }) {
  if (signal?.aborted) throw new Failure("cancelled");
  if (worker) return;
  const files = await packs(PACKS, { signal, onProgress });
  const transfer = files.flatMap((pack) => [...pack.values()].slice(0, 1)).map((bytes) => bytes.buffer);
  const options = { signal, seconds: SECONDS_TO_START };
  onProgress?.({ stage: "start" });
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  await exchange({ packs: files }, { ...options, transfer });
  await exchange({ name: "notes.warm_up", parameters: {} }, options);
}

function inTurn(task, signal) {
  const done = queue.then(task);
  queue = done.catch(() => {});
  return unlessCancelled(done, signal);
}

export const start = (options = {}) => inTurn(() => ready(options), options.signal);

// The call is stopped after `seconds` in which it has neither answered nor reported progress.
export function call(name, parameters, { signal, onProgress, seconds = SECONDS } = {}) {
  return inTurn(async () => {
    await ready({ signal, onProgress });
    onProgress?.({ stage: "work" });
    return exchange({ name, parameters }, { signal, onProgress, seconds });
  }, signal);
}
