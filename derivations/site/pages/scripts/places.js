// Keeps the reader's place: on following a link, on changing language, and on coming back.
const HISTORY_FORMAT = 1;
const LANDMARKS = "h1, h2, h3, .dv-derivation, .dv-function, .dv-result, figure"; // alike in a translation
const BLOCKS = `${LANDMARKS}, p, li, tr, pre, summary, .dv-group`;
const SHARED_IDS = ".dv-step, .dv-derivation, .dv-evidence";

// Each landmark, with the blocks that follow it.
function passages() {
  const found = [];
  for (const block of all(BLOCKS, article)) {
    if (block.closest(".dv-details, .dv-desk, .dv-answering, .dv-opening, .dv-draft, figure *")) continue;
    if (block.matches(LANDMARKS) || !found.length) found.push([]);
    found.at(-1).push(block);
  }
  return found;
}

function isInView(element) {
  if (closedFolds(element).length) return false;
  const { top, bottom, height } = element.getBoundingClientRect();
  return height > 0 && bottom > HEADER && top < innerHeight;
}

// Whole numbers: the passage, the block in it, its count of blocks, px from the top, and 1 in a fold.
function currentPlace() {
  const found = passages();
  const inView = found.flat().filter(isInView);
  const topOf = (block) => Math.round(block.getBoundingClientRect().top);
  const block = inView.find((each) => topOf(each) >= HEADER && topOf(each) < innerHeight / 2) ?? inView[0];
  if (!block) return null;
  const at = found.findIndex((passage) => passage.includes(block));
  const isInFold = (block.matches("summary") ? block.parentElement : block).parentElement.closest("details");
  return [at, found[at].indexOf(block), found[at].length, topOf(block), isInFold ? 1 : 0];
}

function goTo([at, index, count, top, isInFold]) {
  const found = passages();
  const passage = found[Math.min(at, found.length - 1)];
  let block = passage[Math.min(Math.round((index * passage.length) / count), passage.length - 1)] ?? passage[0];
  if (isInFold) unfold(block);
  block = closedFolds(block).at(-1) ?? block;
  while (!block.getClientRects().length) block = block.parentElement;
  layOutAround(block);
  scrollBy({ top: block.getBoundingClientRect().top - top, behavior: "instant" });
  return block;
}

// A link may lead into a folded solution, to a covered step, or to evidence under its function.
function showTarget() {
  const target = linkedElement();
  if (!target || !article.contains(target)) return;
  unfold(target);
  const covered = target.closest(".dv-covered");
  if (covered) uncover(covered);
  layOutAround(target);
  (target.closest(".dv-function") ?? target).scrollIntoView({ behavior: "instant" });
}

function placeInTranslation() {
  const target = linkedElement();
  if (target?.matches(SHARED_IDS) && isInView(target)) return `#${target.id}`;
  const opened = all('.dv-step:has([aria-expanded="true"])').find(isInView);
  if (opened) return `#${opened.id}`;
  const place = scrollY && currentPlace();
  return place ? `#place=${place}` : "";
}

function takePlaceAlong({ target }) {
  const link = target.closest?.("a[hreflang]");
  if (link && !article.contains(link)) link.href = link.href.split("#")[0] + placeInTranslation();
}
for (const event of ["pointerdown", "focus", "click"]) document.addEventListener(event, takePlaceAlong, true);

// What is open goes into this entry of the history, since the browser may not keep the page itself.
const folds = () => all("details", article).filter((fold) => !fold.closest(".dv-details"));

function remember(place = null) {
  const steps = all('.dv-mark[aria-expanded="true"]').map((mark) => mark.getAttribute("aria-controls"));
  const view = { version: HISTORY_FORMAT, steps, folds: folds().map((fold) => fold.open), place };
  history.replaceState({ ...history.state, derivations: view }, "");
}

async function restore(view) {
  folds().forEach((fold, at) => (fold.open = view.folds[at] ?? fold.open));
  const marks = all("button.dv-mark").filter((mark) => view.steps.includes(mark.getAttribute("aria-controls")));
  await Promise.all(marks.map((mark) => setOpen(mark, true)));
  await loaded;
  if (view.place) goTo(view.place);
  remember();
}

onClick("a[href]", () => remember(currentPlace()));
onClick("button.dv-mark, .dv-reason, summary", () => setTimeout(remember));
addEventListener("hashchange", showTarget);

onPage((isNew) => {
  if (!isNew) return;
  const arrival = /^#place=(\d+,\d+,[1-9]\d*,-?\d+,[01])$/.exec(location.hash);
  if (history.state?.derivations?.version === HISTORY_FORMAT) {
    restore(history.state.derivations);
  } else if (arrival) {
    const place = arrival[1].split(",").map(Number);
    const { id } = goTo(place);
    history.replaceState(null, "", location.href.split("#")[0] + (id ? `#${id}` : ""));
    loaded.then(() => goTo(place));
  } else {
    showTarget();
    loaded.then(showTarget); // since the theme moves things
  }
});
