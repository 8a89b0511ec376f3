// The files of this folder are joined into one script, and share one scope. A page reads without it.
const { words, page: pageName } = JSON.parse(document.getElementById("dv-settings").textContent);
const siteRoot = new URL("../..", document.currentScript.src).pathname;
const article = document.querySelector("article") ?? document.querySelector("[role=main], main, body");
const HEADER = 48; // px that a theme's header may cover

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

function onClick(selector, act) {
  document.addEventListener("click", ({ target }) => {
    const element = target.closest(selector);
    if (element) act(element, target);
  });
}

// The folds that hide an element, the innermost first. A fold does not hide its own title.
function closedFolds(element) {
  const start = element.closest("summary")?.parentElement ?? element;
  const fold = start.parentElement?.closest("details:not([open])");
  return fold ? [fold, ...closedFolds(fold)] : [];
}

function unfold(element) {
  for (const fold of closedFolds(element)) fold.open = true;
}

function linkedElement() {
  const id = location.hash.slice(1);
  try {
    return id ? document.getElementById(decodeURIComponent(id)) : null;
  } catch {
    return null; // a stray percent sign
  }
}
