// Typesets LaTeX from anyone, and makes fields to type it in. KaTeX and MathLive share their fonts.
import { packs } from "./downloads.js";
import { create } from "./elements.js";
import { importFrom } from "./unpack.js";
import { words } from "./words.js";

// Without trust, KaTeX refuses \href, \url, \includegraphics and every \html… command.
const SAFE = { trust: false, maxSize: 20, maxExpand: 2000, strict: "ignore", globalGroup: true };
const SPELLINGS = { "\\label": "\\@firstoftwo{}{#1}", "\\eqref": "\\text{(#1)}", "\\ref": "\\text{#1}", "\\mbox": "\\text{#1}" };
const LONGEST = 30_000; // characters of a formula, with its macros
const DEEPEST = 120; // elements, or about 16 fractions; far deeper ones crash the tab
const MOST_TOKENS = 200_000; // that its macros may come to
const FONT = /src:url\(([^)]+\.woff2)\)[^;}]*/g;
let katex;
let MathfieldElement;

export async function loadTypesetter(options) {
  if (katex) return;
  const [files] = await packs(["katex"], options);
  const loaded = await importFrom(files, "katex.mjs");
  if (katex) return; // another caller was quicker
  const css = new TextDecoder().decode(files.get("katex.min.css"));
  const inPack = (_, name) => `src:url(${URL.createObjectURL(new Blob([files.get(name)]))})`;
  document.head.append(create("style", { textContent: css.replace(FONT, inPack) }));
  katex = loaded.default;
}

// LaTeX that can't be typeset is shown as it was written.
export async function typeset(latex, { display = false, macros = "" } = {}) {
  await loadTypesetter();
  const element = create("span", { className: display ? "dv-display dv-scroll" : "dv-formula" });
  try {
    const defined = withinBudget({ ...SPELLINGS }, latex.length + macros.length);
    katex.renderToString(asDefinitions(macros), { ...SAFE, macros: defined, throwOnError: false });
    katex.render(asDefinitions(latex), element, { ...SAFE, macros: defined, displayMode: display });
    if (depthOf(element) > DEEPEST) throw new RangeError("too deep to lay out");
    element.querySelector("annotation")?.remove(); // the LaTeX, which would be copied with the text
  } catch {
    element.replaceChildren(create("code", { textContent: latex }));
  }
  return element;
}

function depthOf(element) {
  let depth = 0;
  for (let level = [element]; level.length; depth++) level = level.flatMap((each) => [...each.children]);
  return depth;
}

// KaTeX counts expansions but not their size, so a macro that doubles its argument would freeze the page.
function withinBudget(macros, length) {
  if (length > LONGEST) throw new RangeError("too long to typeset");
  let room = MOST_TOKENS;
  const counted = (macro) => (expander) => {
    const copies = macro.tokens.filter(({ text }) => text === "#").length;
    room -= macro.tokens.length + Math.max(copies - 1, 0) * (expander.stack.length + length);
    if (room < 0) throw new RangeError("too long to typeset");
    return macro;
  };
  return new Proxy(macros, { set: (all, name, macro) => Reflect.set(all, name, macro?.tokens ? counted(macro) : macro) });
}

// KaTeX lacks \DeclareMathOperator, and refuses \newcommand for names that it has, such as \R.
function asDefinitions(latex) {
  return latex
    .replace(/\\DeclareMathOperator(\*?)\s*\{?(\\[A-Za-z]+)\}?\s*\{((?:[^{}]|\{[^{}]*\})*)\}/g, "\\def$2{\\operatorname$1{$3}}")
    .replace(/\\(?:re)?newcommand\*?\s*(?:\{\s*(\\[A-Za-z]+)\s*\}|(\\[A-Za-z]+))/g, "\\def$1$2{}\\renewcommand{$1$2}");
}

// The values of a counterexample or an example, and what the two sides come to.
export async function instance(found, { macros } = {}) {
  const values = create("span", { className: "dv-values" });
  for (const [name, value] of Object.entries((found.typeset ?? found).values)) {
    const relation = value.includes("\\mapsto") ? ":" : value.startsWith("\\to") ? "" : "=";
    const shown = found.typeset ? [await typeset(`${name} ${relation} ${value}`, { macros })] : [await typeset(name, { macros }), ` = ${value}`];
    values.append(create("span", { className: "dv-scroll" }, ...shown));
  }
  const sides = create("span", { className: "dv-values dv-sides" });
  const truth = { true: words.step.true, false: words.step.false }[found.left.toLowerCase()];
  if (truth) sides.append(create("b", {}, truth));
  for (const side of truth ? [] : ["left", "right"]) {
    const latex = found.typeset?.[side];
    const value = found[side] === "undefined" ? words.step.undefined : latex ? await typeset(latex) : found[side];
    if (latex !== "") sides.append(create("span", {}, words.step[side], " ", create("b", {}, value)));
  }
  return create("span", { className: "dv-instance" }, values, sides);
}

export async function mathfield(options) {
  if (!MathfieldElement) {
    await loadTypesetter(options);
    const [files] = await packs(["mathlive"], options);
    MathfieldElement = customElements.get("math-field") ?? (await importFrom(files, "mathlive.min.mjs")).MathfieldElement;
    Object.assign(MathfieldElement, { fontsDirectory: null, soundsDirectory: null, computeEngine: null });
  }
  return document.createElement("math-field");
}
