// The desk at which a student writes the next line of a derivation, or the answer to an exercise.
import { button, create, fill } from "./elements.js";
import { loadTypesetter, typeset } from "./math.js";
import { answerElement } from "./practice-answer.js";
import { Field } from "./practice-field.js";
import { Status } from "./status.js";
import { words } from "./words.js";

const files = new Map(); // by address
let hasChecked = false;

async function pageData(url) {
  if (!files.has(url)) {
    const answer = await fetch(url, { cache: "no-cache", signal: AbortSignal.timeout(30_000) });
    files.set(url, await answer.json());
  }
  return files.get(url);
}
document.addEventListener("dv-changed", () => files.clear()); // a preview has more verdicts

// The tasks of one kind whose first step is in `holder`.
function tasksIn(data, holder, kind) {
  const all = data.derivations.flatMap((each) => each.tasks.map((task) => ({ ...each, ...task, id: each.steps[task.task.start] })));
  return all.filter((task) => task.kind === kind && holder.contains(document.getElementById(task.id)));
}

// `host` is the page's side: see `deskHost` in the page's script.
export async function openStep(group, host) {
  const data = await pageData(host.url);
  const [task] = tasksIn(data, group, "step");
  if (!group.matches(".dv-covered")) return; // it was shown meanwhile
  const isStartShown = task.task.start || group.querySelector(".dv-left") || group.previousElementSibling?.matches(".dv-group:not(:has(.dv-mark))");
  const reach = (line) => {
    host.uncover(task.steps[line - 1]);
    host.closed();
  };
  const desk = new Desk(data, task, host, { showsStart: !isStartShown, giveUp: () => reach(task.task.goal), done: reach });
  group.append(desk.element);
  desk.begin();
}

// One part at a time, since the first line of a part may give away the one before.
export async function openExercise(holder, host) {
  const data = await pageData(host.url);
  const solution = holder.nextElementSibling;
  const parts = tasksIn(data, solution, "exercise");
  const open = (at) => {
    const part = parts[at];
    const next = parts[at + 1] && (() => open(at + 1));
    const desk = new Desk(data, part, host, {
      showsStart: true,
      skip: next,
      giveUp() {
        for (const each of parts) host.uncover(each.steps.at(-1));
        solution.open = true;
        host.closed();
      },
      done() {
        host.uncover(part.steps.at(-1));
        (next ?? host.closed)();
      },
    });
    const number = parts.length > 1 ? [create("b", {}, fill(data.words.part, { number: at + 1, count: parts.length })), " "] : [];
    const lead = create("p", { className: "dv-lead" }, ...number, data.words[part.task.is_to_show ? "to_show" : "question"]);
    desk.element.prepend(...givensInside(solution, document.getElementById(part.id)), lead);
    holder.querySelector(".dv-choices").before(desk.element);
    desk.begin();
  };
  for (const finished of holder.querySelectorAll(".dv-desk")) finished.remove();
  open(Math.max(0, parts.findIndex((part) => !host.work(keyOf(part)).done)));
}

const keyOf = ({ kind, id }) => (kind === "step" ? id : `${id}:${kind}`);

function copyOf(element) {
  const copy = element.cloneNode(true);
  for (const each of [copy, ...copy.querySelectorAll("[id]")]) each.removeAttribute("id");
  for (const each of copy.querySelectorAll(".dv-marks, .dv-details, .dv-step:not(.dv-group), .dv-choices")) each.remove();
  return copy;
}

// A folded solution may declare names of its own, which its first line needs.
function givensInside(solution, step) {
  const isBefore = (given) => given.compareDocumentPosition(step) & Node.DOCUMENT_POSITION_FOLLOWING;
  const inForce = (given) => (given.closest(".suppose") ?? solution).contains(step);
  return [...solution.querySelectorAll(".given")].filter((given) => isBefore(given) && inForce(given)).map(copyOf);
}

class Desk {
  #status = new Status();
  #lines = create("div", { className: "dv-own-lines" });
  #hints = create("div", { className: "dv-hints", ariaLive: "polite" });
  #answer = create("div", { ariaLive: "polite" });
  #sign = create("span", { className: "dv-sign" });
  #form = create("div", { className: "dv-desk-form" });
  element = create("div", { className: "dv-desk" }, this.#lines, this.#form, this.#answer, this.#hints);

  constructor(data, task, host, { showsStart, giveUp, done, skip }) {
    const said = data.words;
    Object.assign(this, { data, task, host, said, done, showsStart, isExercise: task.kind === "exercise" });
    const work = host.work(keyOf(task));
    this.own = work.stamp === task.stamp && !work.done ? work.lines : [];
    this.field = new Field({
      value: work.draft,
      label: said[`${task.kind}_field`],
      example: said.latex_example,
      macros: task.macros,
      symbols: task.symbols,
      keys: said.keys,
      onChange: (draft) => this.#keep({ draft }),
      onEnter: () => this.#check(),
    });
    const action = (name, act, text = said[name]) => {
      const made = button(text, act);
      made.dataset.action = name.replace("_", "-");
      return made;
    };
    const leaving = (then) => () => (this.#close(), then());
    const check = action("check", () => this.#check());
    check.classList.add("dv-primary");
    this.hint = action("hint", () => this.#showHint());
    this.mode = action("mode", () => this.#use((host.prefersLatex = this.field.isEditor)), said.use_field);
    this.size = create("p", { className: "dv-size", hidden: hasChecked }, fill(words.size, host));
    this.#form.append(
      create("div", { className: "dv-typing" }, this.#sign, this.field.element),
      create("p", { className: "dv-desk-tools" }, action("copy", () => this.field.insert(this.#last)), this.mode, action("close", leaving(host.closed))),
      create("p", { className: "dv-desk-actions" }, check, this.hint,
        action("give_up", leaving(giveUp), said[this.isExercise ? "give_up_exercise" : "give_up"]),
        ...(skip ? [action("skip", leaving(skip))] : [])),
      this.size,
      this.#status.element,
    );
    this.element.addEventListener("dv-leave", () => this.#close());
  }

  async begin() {
    this.field.focus();
    await this.#use(this.host.prefersLatex);
  }

  get #last() {
    return this.own.at(-1)?.[1] ?? this.task.derivation.lines[this.task.task.start];
  }

  #math(latex) {
    return typeset(`\\displaystyle {} ${latex}`, { macros: this.task.macros });
  }

  #keep(changes) {
    this.host.keep(keyOf(this.task), changes);
  }

  #close() {
    this.#status.cancel();
    this.field.dismissKeyboard();
    this.element.remove();
  }

  // Plain LaTeX can be typed while the editor is on its way, and then it stays.
  async #use(isLatex) {
    const before = this.field.value;
    const loading = new Status(); // of its own, so that a check does not cancel it
    this.#form.append(loading.element);
    try {
      const editor = await (isLatex ? loading.run(loadTypesetter) : loading.mathfield());
      if (!this.#form.isConnected) return;
      const hasFocus = this.element.contains(document.activeElement) || document.activeElement === document.body;
      this.field.use(isLatex || before !== this.field.value ? null : editor);
      this.mode.textContent = this.said[this.field.isEditor ? "use_latex" : "use_field"];
      if (hasFocus) this.field.focus(); // at once, or keys pressed meanwhile would be lost
      await this.#showLines();
    } catch (error) {
      if (!error.kind) throw error;
    } finally {
      loading.element.remove();
    }
  }

  async #showLines(isFinished = false) {
    const first = this.showsStart ? [["", this.task.derivation.lines[this.task.task.start]]] : [];
    const rows = [];
    for (const [relation, latex] of [...first, ...this.own])
      rows.push(create("div", { className: relation ? "dv-own-line" : "dv-asked" }, create("span", { className: "dv-scroll" }, await this.#math(`${relation} ${latex}`))));
    if (this.own.length && !isFinished) rows.at(-1).append(button(this.said.take_back, () => this.#takeBack()));
    this.#lines.replaceChildren(...rows);
    this.#sign.replaceChildren(await this.#math(this.task.relation));
  }

  async #takeBack() {
    const [, latex] = this.own.at(-1);
    this.#status.cancel();
    this.own = this.own.slice(0, -1);
    this.#keep({ lines: this.own });
    this.field.value ||= latex;
    this.#answer.replaceChildren();
    await this.#showLines();
    this.field.focus();
  }

  // Each press gives one more of our lines in outline. A folded solution hides its reasons too.
  async #showHint() {
    const { start, goal } = this.task.task;
    const at = start + this.#hints.children.length;
    const outline = this.task.hints[at];
    const reason = this.isExercise && document.getElementById(this.task.steps[at]).closest(".dv-group").querySelector(".dv-reason");
    const hint = this.#hints.appendChild(create("div", { className: "dv-hint" }));
    this.hint.disabled = at + 1 === goal;
    const shape = await this.#math(`${this.task.derivation.relations[at]} ${outline}`).catch(() => create("code", {}, outline));
    const use = button(this.said.fill_in, () => this.field.insert(outline));
    hint.append(create("p", {}, ...(reason ? copyOf(reason).childNodes : [this.said.shape_of_ours])), create("span", { className: "dv-scroll" }, shape), use);
    if (this.hint.disabled) use.focus({ preventScroll: true });
    this.#bringIntoView(hint);
  }

  async #check() {
    const typed = this.field.value;
    const request = JSON.stringify([typed, this.own]);
    if (request === this.awaited) return; // a second press would stop the worker, and start it again
    const { derivation, task, stamp, macros } = this.task;
    const parameters = { sources: this.data.sources, derivation, task, typed, own: this.own.map(([, latex]) => latex) };
    this.#answer.replaceChildren();
    this.awaited = request;
    this.element.ariaBusy = "true";
    this.#bringIntoView(this.#status.element);
    try {
      const answer = await this.#status.call("practice.judge", parameters, { seconds: 60 });
      hasChecked = this.size.hidden = true;
      const shown = await answerElement(answer, { said: this.said, macros, isExercise: this.isExercise, isFirst: !this.own.length });
      const isDone = answer.reached !== null;
      if (isDone || answer.reason === "on_the_way") {
        this.own = [...this.own, [answer.relation, answer.line]];
        this.#keep({ stamp, lines: this.own, done: isDone });
        if (this.field.value === typed) this.field.value = ""; // else more was typed meanwhile
        await this.#showLines(isDone);
      }
      this.#answer.replaceChildren(shown);
      if (isDone) this.#finish(answer.reached);
      else this.#bringIntoView(shown);
    } catch (error) {
      if (!error.kind) throw error; // the status has told of the others
    } finally {
      if (this.awaited === request) [this.awaited, this.element.ariaBusy] = [null, "false"];
    }
  }

  #bringIntoView(element) {
    this.field.dismissKeyboard();
    element.scrollIntoView({ block: "nearest" });
  }

  #finish(line) {
    this.field.dismissKeyboard();
    this.#form.remove();
    this.#hints.remove();
    this.element.classList.add("dv-finished");
    this.done(line);
  }
}
