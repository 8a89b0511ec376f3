// The files of this folder are joined into one script, and share one scope. A page reads without it.
const siteRoot = new URL("../..", document.currentScript.src).pathname;
const HEADER = 48; // px that a theme's header may cover

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

// The page may change under the script: by Material's instant navigation, or as a preview's verdicts arrive.
let words, pageName, article;
const setUps = [];
const findArticle = () => document.querySelector("article") ?? document.querySelector("[role=main], main") ?? document.body;

// Runs `setUp` now, and again at each such change. It is told whether the page is another one.
function onPage(setUp) {
  setUps.push(setUp);
  setUp(true);
}

function setUpAgain() {
  const isNew = article !== findArticle();
  for (const setUp of setUps) setUp(isNew);
}

onPage(() => {
  const settings = document.getElementById("dv-settings");
  if (settings) ({ words, page: pageName } = JSON.parse(settings.textContent));
  article = findArticle();
});
window.document$?.subscribe(() => article !== findArticle() && setUpAgain());
document.addEventListener("dv-changed", setUpAgain);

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

// The labels of the tabs that hold an element.
function tabsOf(element) {
  const tab = element.closest(".tabbed-content > .tabbed-block");
  if (!tab) return [];
  const set = tab.closest(".tabbed-set");
  return [all(":scope > .tabbed-labels > label", set)[[...tab.parentElement.children].indexOf(tab)], ...tabsOf(set)];
}

function unfold(element) {
  for (const fold of closedFolds(element)) fold.open = true;
  for (const { control } of tabsOf(element)) if (!control.checked) control.click();
}

function linkedElement() {
  const id = location.hash.slice(1);
  try {
    return id ? document.getElementById(decodeURIComponent(id)) : null;
  } catch {
    return null; // a stray percent sign
  }
}
