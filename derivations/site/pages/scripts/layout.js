// Laying out a long page, wide lines, printing, and the map.
const loaded = new Promise((done) => addEventListener("load", done));

// A phone lays out only the blocks in sight at first (see steps.css), and then the others bit by bit.
const AT_A_TIME = 12;
const PAUSE = 50; // ms, in which the reader may scroll or tap
const layOut = (blocks) => blocks.forEach((block) => block.toggleAttribute("data-laid-out", true));

function layOutAround(element) {
  const blocks = all(".dv-opening ~ *");
  const at = blocks.findIndex((block) => block.contains(element));
  if (at >= 0) layOut(blocks.slice(Math.max(at - 5, 0), at + 6));
}

// The browser should hold the view still while blocks above it change size. If it misses, we do.
function holdingTheView(change) {
  const seen = scrollY ? all(".dv-opening ~ *").find((block) => block.getBoundingClientRect().bottom > innerHeight / 3) : null;
  const before = seen?.getBoundingClientRect().top;
  change();
  const drift = seen ? seen.getBoundingClientRect().top - before : 0;
  if (Math.abs(drift) >= 1) scrollBy({ top: drift, behavior: "instant" });
}

function layOutTheRest() {
  const waiting = all(".dv-opening ~ :not([data-laid-out])");
  holdingTheView(() => layOut(waiting.slice(0, AT_A_TIME)));
  if (waiting.length > AT_A_TIME) requestAnimationFrame(() => setTimeout(layOutTheRest, PAUSE));
}
onPage(() => loaded.then(() => document.fonts.ready).then(() => setTimeout(layOutTheRest, PAUSE)));

// A line that scrolls can be reached by keyboard, and fades out where more follows.
function noteOverflow(line) {
  const hidden = line.scrollWidth - line.clientWidth;
  return () => {
    line.toggleAttribute("data-more", hidden - line.scrollLeft > 2);
    if (hidden > 0) line.tabIndex = 0;
    else line.removeAttribute("tabindex");
  };
}
const sizes = new ResizeObserver((entries) =>
  entries.map(({ target }) => noteOverflow(target)).forEach((write) => write()),
);
const SCROLLING = ".dv-scroll, .md-typeset__scrollwrap, .highlight code";
const watchSizes = (root) => all(SCROLLING, root).forEach((line) => sizes.observe(line));
onPage((isNew) => {
  if (isNew) sizes.disconnect();
  watchSizes(document);
});
// On a touch screen the theme takes code out of the tab order again, sooner or later than we act.
new MutationObserver((changes) =>
  changes
    .filter(({ target }) => target.matches(SCROLLING) && !target.hasAttribute("tabindex"))
    .map(({ target }) => noteOverflow(target))
    .forEach((write) => write()),
).observe(document.body, { subtree: true, attributeFilter: ["tabindex"] });
loaded.then(() => watchSizes(document)); // the theme wraps tables later
document.addEventListener(
  "scroll",
  ({ target }) => target.matches?.(".dv-scroll") && noteOverflow(target)(),
  { capture: true, passive: true },
);

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = all("details:not([open], .dv-key)");
  for (const fold of unfolded) fold.open = true;
  for (const image of all("img[loading]")) image.loading = "eager";
});
addEventListener("afterprint", () => unfolded.forEach((fold) => (fold.open = false)));

function lightArcsOf(chapter) {
  const arcs = all(`.dv-map path[data-to="${chapter.dataset.chapter}"]`);
  const light = (on) => () => arcs.forEach((arc) => arc.classList.toggle("dv-lit", on));
  for (const event of ["pointerenter", "focusin"]) chapter.addEventListener(event, light(true));
  for (const event of ["pointerleave", "focusout"]) chapter.addEventListener(event, light(false));
}
onPage(() => all(".dv-map li").forEach(lightArcsOf));
