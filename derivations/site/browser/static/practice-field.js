// Where a line is typed: MathLive's editor, or plain LaTeX with a preview. Both hold one text.
import { create } from "./elements.js";
import { typeset } from "./math.js";

const MATHLIVE_MACROS = String.raw`\def\differentialD{\mathrm{d}}\def\exponentialE{e}\def\mleft{\left}\def\mright{\right}\def\placeholder#1{\square}\def\doubleprime{\prime\prime}`;
// Of MathLive's own shortcuts, others would turn the product "ge" into ≥, and "mm" into millimetres.
const WORDS = `alpha beta gamma delta Delta epsilon zeta eta theta Theta kappa lambda mu pi rho sigma tau phi ell
  nabla partial infty exp log ln sin cos tan sinh cosh tanh max min det`.split(/\s+/);
const SHORTCUTS = {
  ...Object.fromEntries(WORDS.map((word) => [word, `\\${word}`])),
  sqrt: "\\sqrt{#?}", sum: "\\sum_{#?}^{#?}", prod: "\\prod_{#?}^{#?}", int: "\\int_{#?}^{#?}", lim: "\\lim_{#?}",
  "*": "\\cdot", "<=": "\\le", ">=": "\\ge",
};
const key = (latex, insert = latex) => ({ latex, insert, class: "small" });
const OPERATORS = [
  key("\\frac{#@}{#?}"), key("#@^{#?}"), key("#@_{#?}"), key("#@^T"), key("e^{#?}"), key("\\log"), key("\\|#0\\|", "\\left\\|#0\\right\\|"),
  key("\\sum", "\\sum_{#?}^{#?}"), key("\\partial"), key("\\nabla"),
];
const MORE = [key("\\binom{#?}{#?}", "\\begin{pmatrix}#?\\\\#?\\end{pmatrix}"), "=", "<", ">", "\\le", "\\ge", "\\sqrt{#0}", key("#@'"), "\\infty"];
const ROW = 10; // keys
const BELOW_FIELD = 100; // px, for its buttons

// A first layer with the letters of this derivation, so that a phone seldom needs another.
function layout(symbols, label) {
  const letters = [...symbols.map((latex) => ({ latex })), ...MORE].slice(0, Math.max(ROW, symbols.length));
  const rows = [letters.slice(0, ROW), letters.slice(ROW, 2 * ROW), OPERATORS, [..."1234567890"]];
  const last = ["+", "-", "\\cdot", "(", ")", ".", "[left]", "[right]", ...["[backspace]", "[return]"].map((label) => ({ label, width: 1 }))];
  return { label, rows: [...rows.filter((row) => row.length), last] };
}

// On a phone the keyboard comes up over the page, and would hide the field.
function keepAboveKeyboard() {
  const editor = document.querySelector(".dv-field > math-field:focus-within");
  const { visible, boundingRect } = mathVirtualKeyboard;
  if (!editor || !visible) return;
  const hidden = editor.getBoundingClientRect().bottom + BELOW_FIELD - (innerHeight - boundingRect.height);
  if (hidden > 0) scrollBy({ top: hidden, behavior: "instant" });
}

export class Field {
  #area = create("textarea", { rows: 2, spellcheck: false, autocapitalize: "off", enterKeyHint: "go" });
  #preview = create("div", { className: "dv-typed-preview dv-scroll" });
  #editor;
  #options;
  element = create("div", { className: "dv-field" }, this.#area, this.#preview);

  // options: { value, label, example, macros, symbols, keys, onChange, onEnter }
  constructor(options) {
    const area = this.#area;
    this.#options = options;
    Object.assign(area, { value: options.value, placeholder: options.example, ariaLabel: options.label });
    area.setAttribute("autocorrect", "off");
    area.oninput = () => this.#changed();
    area.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      options.onEnter();
    };
    // A theme has shortcuts of its own, such as "/" and "s" for its search.
    this.element.addEventListener("keydown", (event) => event.stopPropagation());
  }

  get isEditor() {
    return this.#area.hidden;
  }

  get value() {
    return this.#area.value;
  }

  set value(latex) {
    this.#area.value = latex;
    this.#editor?.setValue(latex, { silenceNotifications: true });
    this.#changed();
  }

  // At the cursor, so that nothing typed is lost.
  insert(latex) {
    if (this.isEditor) {
      this.#editor.insert(latex.replaceAll("\\square", "\\placeholder{}"), { format: "latex", selectionMode: "placeholder" });
      this.#area.value = this.#editor.value;
    } else {
      this.#area.setRangeText(latex, this.#area.selectionEnd, this.#area.selectionEnd, "end");
    }
    this.#changed();
    this.focus();
  }

  focus() {
    (this.isEditor ? this.#editor : this.#area).focus();
  }

  // On a phone the keyboard would hide the progress of a check, and its answer.
  dismissKeyboard() {
    if (!this.#editor || !mathVirtualKeyboard.visible) return;
    mathVirtualKeyboard.hide(); // first, since MathLive ignores a blur while its keyboard is up
    this.#editor.blur();
  }

  // `editor` is a new <math-field>, or nothing for plain LaTeX. The text changes only when it is edited.
  use(editor) {
    this.dismissKeyboard();
    this.#editor?.remove();
    this.#editor = editor;
    this.#area.hidden = this.#preview.hidden = Boolean(editor);
    if (!editor) return this.#showPreview();
    const { label, symbols, keys, onEnter } = this.#options;
    editor.ariaLabel = label;
    this.element.prepend(editor);
    Object.assign(editor, { inlineShortcuts: SHORTCUTS, menuItems: [], smartSuperscript: false });
    editor.setValue(this.value, { silenceNotifications: true });
    editor.addEventListener("focusin", () => (mathVirtualKeyboard.layouts = [layout(symbols, keys), "numeric", "symbols", "alphabetic", "greek"]));
    mathVirtualKeyboard.addEventListener("geometrychange", keepAboveKeyboard);
    editor.addEventListener("input", ({ inputType, data }) => {
      if ([inputType, data].includes("insertLineBreak")) return onEnter();
      this.#area.value = editor.value;
      this.#changed();
    });
  }

  #changed() {
    this.#options.onChange(this.value);
    if (!this.isEditor) this.#showPreview();
  }

  async #showPreview() {
    const latex = this.value;
    const shown = await typeset(`\\displaystyle ${latex}`, { macros: this.#options.macros + MATHLIVE_MACROS }).catch(() => null);
    if (latex === this.value) this.#preview.replaceChildren(shown?.querySelector(".katex") ? shown : "");
  }
}
