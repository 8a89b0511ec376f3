// The playground. Notes from a link or a file are only ever text, and wait until the reader asks for a check.
import { checkNotes } from "./checking.js";
import { drafts, saveDraft } from "./drafts.js";
import { create, fill, onControlEnter } from "./elements.js";
import { loadTypesetter } from "./math.js";
import { call } from "./runtime.js";
import { Status } from "./status.js";
import { TypesetNotes } from "./typeset_notes.js";
import { words } from "./words.js";

const said = words.playground;
const MOST_CHARACTERS = 2_000_000; // the checker's own limit
const MOST_BYTES = 50_000_000; // a notebook's pictures count too
const LONGEST_ADDRESS = 20_000; // characters of notes that the address bar follows as they are typed

const fragmentOf = (notes) => `#${new URLSearchParams({ notes })}`;
const linkedNotes = () => new URLSearchParams(location.hash.slice(1)).get("notes");
const setFragment = (fragment) => history.replaceState(history.state, "", location.href.split("#")[0] + fragment);

async function notesIn(file) {
  if (file.size > MOST_BYTES) throw new RangeError(file.name);
  let text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  if (/\.ipynb$/i.test(file.name)) {
    const cells = JSON.parse(text).cells.filter((cell) => cell.cell_type === "markdown");
    text = cells.map((cell) => [cell.source].flat().join("")).join("\n\n");
  }
  if (text.length > MOST_CHARACTERS || text.includes("\0")) throw new RangeError(file.name);
  return text;
}

function tally(steps) {
  const counts = Object.entries(words.verdict).map(([verdict, name]) => [name, steps.filter((step) => step.verdict === verdict).length]);
  return counts.filter(([, count]) => count).map(([name, count]) => `${name} ${count}`).join(" · ") || said.none;
}

class Playground extends HTMLElement {
  #status = new Status();
  #leaving;
  #draft; // the saved text that is being edited
  #checked; // the text that the results belong to
  #timer;

  connectedCallback() {
    const part = (selector) => this.querySelector(selector);
    [this.notes, this.results, this.notice, this.choice] = ["[data-notes]", "[data-results]", ".dv-notice", "select"].map(part);
    const [file, { signal }] = [part("[type=file]"), (this.#leaving = new AbortController())];
    this.notice.before(this.#status.element);
    part("[data-action=check]").onclick = () => this.check();
    part("[data-action=share]").onclick = () => this.share();
    part("[data-action=open]").onclick = () => file.click();
    file.onchange = () => file.files[0] && this.openFile(file.files[0]).finally(() => (file.value = ""));
    this.choice.onchange = () => this.open(this.choice.value);
    this.notes.oninput = () => this.typed();
    onControlEnter(this.notes, () => this.check());
    this.results.onclick = ({ target }) => target.dataset.line && this.goTo(target.dataset);
    addEventListener("hashchange", () => linkedNotes() === null || this.openLink(), { signal });
    for (const event of ["pointerdown", "focus", "click"]) document.addEventListener(event, (e) => this.takeNotesAlong(e), { capture: true, signal });
    for (const control of this.querySelectorAll("[disabled]")) control.disabled = false;
    if (this.notes.value) this.typed(); // the reader was quicker than this script
    else if (linkedNotes() !== null) this.openLink();
    else this.show(drafts()[0] ?? part("optgroup option").value);
  }

  disconnectedCallback() {
    this.#leaving.abort();
    this.#status.cancel();
    clearTimeout(this.#timer);
  }

  show(text) {
    this.notes.value = text;
    this.#draft = this.notes.value;
    this.#checked = undefined;
    this.#status.cancel();
    this.results.replaceChildren();
    this.notice.replaceChildren();
    this.listDrafts();
  }

  open(text) {
    this.show(text);
    this.followInAddress();
  }

  // A step of the book stands last, after its givens.
  openLink() {
    this.show(linkedNotes());
    this.notes.scrollTop = this.notes.scrollHeight;
  }

  async openFile(file) {
    try {
      this.open(await notesIn(file));
    } catch {
      this.notice.textContent = fill(said.unreadable, { file: file.name });
    }
  }

  // A paste or a deletion may replace all of the text. What it replaces stays among the drafts.
  typed() {
    const [text, before] = [this.notes.value, this.#draft ?? ""];
    const isEdit = text.length >= before.length / 2 && (text.startsWith(before.slice(0, 20)) || text.endsWith(before.slice(-20)));
    saveDraft(text, isEdit ? before : undefined);
    this.#draft = text;
    this.listDrafts();
    this.followInAddress();
    this.markIfStale();
  }

  markIfStale() {
    const isStale = this.#checked !== undefined && this.#checked !== this.notes.value;
    if (isStale || this.results.classList.contains("dv-stale")) this.notice.textContent = isStale ? said.stale : "";
    this.results.classList.toggle("dv-stale", isStale);
  }

  listDrafts() {
    const group = this.choice.lastElementChild;
    const others = drafts().filter((text) => text !== this.notes.value);
    group.replaceChildren(...others.map((text) => new Option(text.trim().slice(0, 200).replace(/[#\s]+/g, " ").slice(0, 40), text)));
    group.hidden = !others.length;
    this.choice.value = "";
  }

  // So a reload keeps the notes even without storage. Safari allows few such changes in a second.
  followInAddress() {
    if (location.hash) setFragment("");
    clearTimeout(this.#timer);
    if (this.notes.value.length <= LONGEST_ADDRESS) this.#timer = setTimeout(() => setFragment(fragmentOf(this.notes.value)), 400);
  }

  takeNotesAlong({ target }) {
    const link = target.closest?.("a[hreflang]");
    const isExample = [...this.querySelector("optgroup").children].some(({ value }) => value === this.notes.value);
    if (link) link.href = link.href.split("#")[0] + (isExample ? "" : fragmentOf(this.notes.value));
  }

  async share() {
    const link = location.href.split("#")[0] + fragmentOf(this.notes.value);
    setFragment(fragmentOf(this.notes.value));
    try {
      await navigator.clipboard.writeText(link); // refused, or missing under plain HTTP
      this.notice.textContent = said.copied;
    } catch {
      const field = create("input", { value: link, readOnly: true, className: "dv-editor" });
      this.notice.replaceChildren(create("label", {}, said.not_copied, field));
      field.select();
    }
  }

  goTo({ line, column }) {
    const lines = this.notes.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    const at = start + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
    this.notes.setSelectionRange(at, at); // a browser scrolls to a caret, but not to a selection
    this.notes.focus();
    this.notes.setSelectionRange(at, start + (lines[line - 1] ?? "").length);
  }

  check() {
    const text = (this.#checked = this.notes.value);
    this.markIfStale();
    this.#status.fill(this.results, text, async (options) => {
      this.notice.replaceChildren();
      await loadTypesetter(options);
      const [notes, layout] = [new TypesetNotes(options.signal), await call("layout.lay_out", { text }, options)];
      this.results.replaceChildren(notes.element);
      await notes.show(layout);
      const { steps, errors } = await checkNotes(text, options);
      await notes.judge(steps);
      this.notice.textContent = errors.join(" ") || tally(steps);
      this.markIfStale();
    });
  }
}

customElements.define("dv-playground", Playground);
