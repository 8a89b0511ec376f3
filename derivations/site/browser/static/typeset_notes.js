// Shows the tree of `calls/layout.py`, and puts each step's verdict in its slot. Nothing here is parsed as HTML.
import { create, fill } from "./elements.js";
import { instance, typeset } from "./math.js";
import { words } from "./words.js";

const said = words.playground;
const SLICE = 30; // ms of work, after which the page gets a turn

export class TypesetNotes {
  element = create("div", { className: "dv-notes" });
  #slots = [];
  #macros;
  #signal;
  #rested = performance.now();

  constructor(signal) {
    this.#signal = signal;
  }

  async show({ nodes, macros }) {
    this.#macros = macros;
    await this.#append(this.element, nodes);
    this.#slots.push({ before: [Infinity], element: this.element.appendChild(create("div")) });
  }

  // The steps come in the order of the text, and so do the slots.
  async judge(steps) {
    const slotOf = ({ line, column }) => this.#slots.find(({ before: [l, c] }) => line < l || (line === l && column <= c));
    const placed = steps.map((step) => ({ step, slot: slotOf(step) }));
    const shown = placed.filter(({ step, slot }) => step.verdict !== "skipped" || (slot.is_row && step.role !== "definition"));
    for (const [at, { step, slot }] of shown.entries()) {
      await this.#rest();
      const isAlone = slot.is_row && shown[at - 1]?.slot !== slot && shown[at + 1]?.slot !== slot;
      slot.element.append(await verdict(step, at + 1, isAlone, this.#macros.join("")));
    }
  }

  async #rest() {
    if (performance.now() - this.#rested > SLICE) {
      await new Promise((resume) => setTimeout(resume));
      this.#rested = performance.now();
    }
    this.#signal.throwIfAborted();
  }

  async #append(parent, nodes) {
    for (const node of nodes) {
      await this.#rest();
      const made = typeof node === "string" ? node : await this.#element(node);
      parent.append(made);
      if (node.children) await this.#append(made, node.children);
    }
  }

  async #element(node) {
    const macros = this.#macros.slice(0, node.macros ?? 0).join("");
    if (node.tag) return create(node.tag);
    if (node.block) return create("div", { className: `admonition ${Object.hasOwn(words.block, node.block) ? node.block : "note"}` });
    if (node.title) {
      const name = Object.hasOwn(words.block, node.title) ? words.block[node.title] : node.children.length ? "" : node.title;
      return create("p", { className: "admonition-title" }, name, " ");
    }
    if (node.row) return row(node.row, macros);
    if (!node.before) return typeset(node.latex, { macros });
    this.#slots.push({ ...node, element: create("div") });
    return this.#slots.at(-1).element;
  }
}

async function row([left, right, reason, tag], macros) {
  const line = create("div", { className: `dv-typed-row${left ? "" : " dv-continued"}` });
  line.append(scrolling(await typeset(`\\displaystyle ${left} {}${right}`, { macros })));
  if (reason) line.append(create("small", {}, await typeset(reason, { macros })));
  if (tag) line.append(create("small", {}, `(${tag})`));
  return line;
}

const scrolling = (formula) => create("span", { className: "dv-scroll" }, formula);

// The checker writes in English, with formulas between dollar signs. What it quotes stays as typed.
async function sentence(text, macros) {
  const element = create("span", { lang: "en" });
  for (const [at, part] of text.split(/(`[^`]+`|<!--.*?-->|\$[^$]+\$)/).entries()) {
    if (at % 2 === 0) element.append(part);
    else if (part[0] === "$") element.append(await typeset(part.slice(1, -1), { macros }));
    else element.append(create("code", {}, part.replaceAll("`", "")));
  }
  return element;
}

// The guesses are shown apart from the message, in the reader's language.
const withoutGuesses = (message) => message.replace(/^it holds under a guess:.*|, (under a guess:|with (?=\$|every name)).*/s, "");
const translated = (guess) => guess.replace(/\\text\{ ([a-z ]+?) ?\}/g, (text, kind) => (Object.hasOwn(words.guess, kind) ? `\\text{ ${words.guess[kind]} }` : text));

async function verdict(step, number, isAlone, macros) {
  const place = create("button", { type: "button", className: "dv-place", textContent: fill(said.line, step) });
  Object.assign(place.dataset, { line: step.line, column: step.column });
  const card = create("div", { className: `dv-judged dv-${step.verdict}` });
  if (step.verdict === "skipped") {
    card.append(create("p", {}, create("b", {}, said.skipped), await sentence(step.message, macros)));
    return card;
  }
  card.id = `step-${number}`;
  Object.assign(card.dataset, { verdict: step.verdict, role: step.role });
  const name = create("b", { className: "dv-verdict" }, words.verdict[step.verdict]);
  const meaning = (step.is_guessed && said.guessed[step.verdict]) || words.meaning[step.verdict];
  card.append(create("p", {}, name, step.verdict === "proved" ? "" : create("span", {}, meaning), place));
  if (!isAlone && step.latex) card.append(scrolling(await typeset(step.latex, { macros })));
  const facts = card.appendChild(create("dl"));
  const fact = (term, ...value) => facts.append(create("dt", {}, term), create("dd", {}, ...value));
  const formulas = async (list) => create("span", { className: "dv-values" }, ...(await Promise.all(list.map((latex) => typeset(latex, { macros })))));
  const counterexample = step.verdict === "refuted" && step.counterexample;
  const hasGuesses = step.is_guessed && step.reading;
  const message = hasGuesses ? withoutGuesses(step.message) : counterexample ? "" : step.message;
  if (message) facts.before(create("p", {}, await sentence(message, macros)));
  if (hasGuesses) fact(said.guesses, await formulas(step.assumes.map(translated)), step.assumes.length ? said.others_numbers : said.all_numbers);
  if (step.reading) fact(said.reading, create("code", {}, step.reading));
  if (counterexample) fact(words.step.counterexample, await instance(counterexample, { macros }));
  if (step.suggestion) fact(said.hint, await sentence(step.suggestion, macros));
  if (step.proof?.proved && step.verdict !== "refuted") {
    const theorems = step.proof.theorems.map((key) => create("span", { className: "dv-premise" }, words.built_in[key] ?? key));
    const grounds = [...new Set([...step.assumes, ...step.uses])];
    if (grounds.length || theorems.length) fact(words.step.assumes, await formulas(grounds), ...theorems);
  }
  return card;
}
