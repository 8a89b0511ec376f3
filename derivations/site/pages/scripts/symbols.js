// A symbol's meaning: under the pointer, under a finger, or by the arrow keys in a focused block.
const SYMBOL = "[data-symbol]";
const SYMBOL_BLOCKS = ".dv-derivation, p, li, td, th";
const tooltip = create("div", { className: "dv-tooltip", id: "dv-tooltip" });
tooltip.setAttribute("role", "tooltip");
tooltip.setAttribute("aria-live", "polite");
let meanings;
let pointed = null;

function showMeaning(letter, hint = "") {
  if (letter === pointed) return;
  pointed?.classList.remove("dv-pointed");
  pointed = letter;
  if (!letter) return tooltip.remove();
  meanings ??= create("template", { innerHTML: document.getElementById("dv-meanings").dataset.html }).content.children;
  const lines = [...meanings[letter.dataset.symbol].cloneNode(true).children];
  lines.push(create("p", { className: "dv-hint", textContent: hint }));
  tooltip.replaceChildren(...lines.filter((line) => line.textContent));
  letter.classList.add("dv-pointed");
  tooltip.style.left = "0";
  if (!tooltip.isConnected) document.body.append(tooltip);
  const box = letter.getBoundingClientRect();
  const widest = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
  const left = Math.max(8, Math.min(box.left + (box.width - tooltip.offsetWidth) / 2, widest));
  const above = box.top - tooltip.offsetHeight - 12;
  const origin = tooltip.offsetParent.getBoundingClientRect();
  tooltip.style.left = `${left - origin.left}px`;
  tooltip.style.top = `${(above > HEADER + 8 ? above : box.bottom + 12) - origin.top}px`;
}

// A letter is smaller than a fingertip, so the nearest one within reach counts.
function letterAt({ target, clientX: x, clientY: y }, reach) {
  const formula = target.closest?.("mjx-container");
  let nearest = null;
  for (const letter of formula ? all(SYMBOL, formula).filter(isShown) : []) {
    const { left, right, top, bottom } = letter.firstElementChild.getBoundingClientRect();
    const distance = Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
    if (distance < reach) [nearest, reach] = [letter, distance];
  }
  return nearest;
}

const isShown = (letter) => getComputedStyle(letter).visibility === "visible"; // not under Practice

// One letter for each meaning, so that a long derivation takes few presses.
function stepThrough(block, by) {
  const own = all(SYMBOL, block).filter((letter) => letter.closest(SYMBOL_BLOCKS) === block && isShown(letter));
  const letters = own.filter((letter, at) => own.findIndex((l) => l.dataset.symbol === letter.dataset.symbol) === at);
  const at = letters.indexOf(pointed);
  const next = letters.at(at < 0 ? 0 : (at + by) % letters.length);
  next?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  showMeaning(next ?? null, letters.length > 1 ? words.arrow_keys : "");
}

let symbolBlocks;
onPage(() => {
  showMeaning(null);
  meanings = undefined;
  symbolBlocks = new Set(all(SYMBOL).map((letter) => letter.closest(SYMBOL_BLOCKS)).filter(Boolean));
  for (const block of symbolBlocks) block.tabIndex = 0;
});

let usesKeys = false; // a link to a block gives it the focus too
document.addEventListener("focusin", ({ target }) => {
  if (!symbolBlocks.has(target) || !usesKeys) return;
  target.setAttribute("aria-describedby", tooltip.id);
  showMeaning(null);
  stepThrough(target, 0);
});
document.addEventListener("focusout", ({ target }) => {
  if (!target.matches?.('[aria-describedby="dv-tooltip"]')) return;
  target.removeAttribute("aria-describedby");
  showMeaning(null);
});
document.addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  usesKeys = event.key === "Tab";
  if (event.key === "Escape") showMeaning(null);
  if (!by || !symbolBlocks.has(event.target) || event.altKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  stepThrough(event.target, by);
});
document.addEventListener("pointerdown", () => (usesKeys = false));
document.addEventListener("pointermove", (event) => event.pointerType === "mouse" && showMeaning(letterAt(event, 3)));
document.addEventListener("pointerup", (event) => event.pointerType !== "mouse" && showMeaning(letterAt(event, 14)));
