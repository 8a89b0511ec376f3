// Shows a reader what a call is waiting for, and lets them cancel it or try a download again.
import { button, create, fill } from "./elements.js";
import { Failure, unlessCancelled } from "./failure.js";
import { loadTypesetter, mathfield } from "./math.js";
import { call } from "./runtime.js";
import { words } from "./words.js";

const said = words.status;
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

export class Status {
  #text = create("span");
  #amount = create("span"); // apart from the text, which a screen reader says at each change
  #bar = create("progress", { max: 1 });
  #retry = button(said.retry);
  #cancel = button(said.cancel, () => this.cancel());
  #running;
  #filling;
  element = create("div", { className: "dv-status" }, this.#text, this.#amount, this.#bar, this.#retry, this.#cancel);

  constructor() {
    this.#text.setAttribute("role", "status");
    this.#bar.setAttribute("aria-label", said.progress);
    this.#retry.dataset.action = "retry";
    this.#cancel.dataset.action = "cancel";
    this.#show("idle");
  }

  // The typesetter comes first, so that an answer can always be shown.
  call(name, parameters, { seconds } = {}) {
    return this.run(async (options) => {
      await loadTypesetter(options);
      return call(name, parameters, { ...options, seconds });
    });
  }

  mathfield() {
    return this.run(mathfield);
  }

  cancel() {
    this.#running?.abort();
  }

  // Runs a task that fills `region` with the answer to `question`. A failure shows here and no further.
  // To ask the same again while it runs changes nothing, so an impatient tap restarts no download.
  fill(region, question, task) {
    if (this.#filling?.question === question && !this.#filling.signal.aborted) return;
    this.run(async (options) => {
      const mine = (this.#filling = { question, signal: options.signal });
      region.setAttribute("aria-busy", "true");
      region.replaceChildren();
      try {
        await unlessCancelled(task(options), options.signal);
      } finally {
        if (this.#filling === mine) {
          this.#filling = undefined;
          region.setAttribute("aria-busy", "false");
        }
      }
    }).catch(() => {});
  }

  // `task` takes { signal, onProgress }. It takes the place of one that is still running.
  async run(task) {
    this.cancel();
    const { signal } = (this.#running = new AbortController());
    const isLatest = () => this.#running.signal === signal;
    const onProgress = (progress) => signal.aborted || this.#show(progress.stage, progress);
    try {
      for (;;) {
        this.#show("start");
        try {
          const result = await unlessCancelled(task({ signal, onProgress }), signal);
          this.#show("idle");
          return result;
        } catch (error) {
          if (error.kind !== "download") throw error;
          this.#show("failed");
          await unlessCancelled(new Promise((again) => (this.#retry.onclick = again)), signal);
        }
      }
    } catch (error) {
      const failure = error instanceof Failure ? error : new Failure("crashed", error.message);
      if (isLatest()) this.#show(failure.kind, { detail: failure.kind in { python: 1, crashed: 1 } && failure.message });
      throw failure;
    }
  }

  #show(state, { loaded, total, detail } = {}) {
    const isBusy = ["download", "start", "work"].includes(state);
    const text = said[state] ?? "";
    this.element.dataset.state = state;
    if (this.#text.textContent !== text) this.#text.textContent = text;
    this.#amount.textContent =
      state === "download" ? fill(said.amount, { loaded: megabytes(loaded), total: megabytes(total) }) : detail ? detail.trim().split("\n").at(-1) : "";
    if (total) this.#bar.value = loaded / total;
    else this.#bar.removeAttribute("value");
    this.#bar.hidden = !isBusy;
    this.#retry.hidden = state !== "failed";
    this.#cancel.hidden = !isBusy && state !== "failed";
  }
}
