// Run, edit and reset a function on a page of code. An edit is kept in the reader's browser.
import { create, fill, onControlEnter } from "./elements.js";
import { call } from "./runtime.js";
import { Status } from "./status.js";
import { store, stored } from "./storage.js";
import { words } from "./words.js";

const said = words.code;

function outcome({ printed, arguments: given, result, error, mismatch, points }) {
  const facts = create("dl");
  const fact = (key, text) => {
    const value = create("pre", { textContent: text.trimEnd(), lang: "en" });
    value.dataset.output = key;
    if (text) facts.append(create("dt", {}, said[key]), create("dd", {}, value));
  };
  const indented = (name, value) => `${name} = ${value.replaceAll("\n", "\n" + " ".repeat(name.length + 3))}`;
  const areSymbols = Object.entries(given).every(([name, value]) => name === value);
  fact("arguments", areSymbols ? Object.keys(given).join(", ") : Object.entries(given).map((each) => indented(...each)).join("\n"));
  fact("printed", printed);
  fact("result", result ?? "");
  fact("error", error);
  if (error) return [facts];
  const verdict = mismatch ? [said.differs, " ", create("span", { lang: "en" }, mismatch)] : [points ? fill(said.agrees, { points }) : said.proved];
  return [facts, create("p", { className: mismatch ? "dv-refuted" : "dv-proved" }, ...verdict)];
}

class Runner extends HTMLElement {
  #status = new Status();
  #output = create("div", { className: "dv-output" });
  #editor;

  connectedCallback() {
    const action = (name) => this.querySelector(`[data-action=${name}]`);
    this.task = JSON.parse(this.dataset.task);
    this.listing = this.previousElementSibling;
    this.original = this.listing.querySelector("code").textContent.trimEnd();
    this.key = `${this.task.module}.${this.task.name}`;
    this.buttons = { run: action("run"), edit: action("edit"), reset: action("reset") };
    this.buttons.run.onclick = () => this.run();
    this.buttons.edit.onclick = () => this.edit(this.original).focus();
    this.buttons.reset.onclick = () => this.reset();
    for (const button of Object.values(this.buttons)) button.disabled = false;
    this.#output.setAttribute("aria-live", "polite");
    this.append(this.#status.element, this.#output);
    const saved = stored("code")?.[this.key];
    if (typeof saved === "string") this.edit(saved);
  }

  disconnectedCallback() {
    this.#status.cancel();
  }

  edit(value) {
    const editor = (this.#editor = create("textarea", { value, className: "dv-editor", wrap: "off", spellcheck: false }));
    const fit = () => (editor.rows = Math.min(editor.value.split("\n").length + 1, 30));
    for (const name of ["autocapitalize", "autocorrect"]) editor.setAttribute(name, "off");
    editor.setAttribute("aria-label", fill(said.source, this.task));
    editor.oninput = () => {
      fit();
      this.save(editor.value === this.original ? undefined : editor.value);
    };
    onControlEnter(editor, () => this.run());
    fit();
    this.prepend(editor);
    this.showEditing(true);
    return editor;
  }

  reset() {
    this.#status.cancel();
    this.#editor.remove();
    this.#editor = undefined;
    this.#output.replaceChildren();
    this.save(undefined);
    this.showEditing(false);
    this.buttons.edit.focus();
  }

  save(source) {
    store("code", { ...stored("code"), [this.key]: source });
  }

  showEditing(isEditing) {
    this.listing.hidden = this.buttons.edit.hidden = isEditing;
    this.buttons.reset.hidden = !isEditing;
  }

  run() {
    const source = this.#editor?.value ?? this.original;
    this.#status.fill(this.#output, source, async (options) => {
      this.#output.replaceChildren(...outcome(await call("code.run", { ...this.task, source }, options)));
    });
  }
}

customElements.define("dv-runner", Runner);
