// A step's details, copying, practice mode, wide lines and printing. The page reads without it.
(() => {
  const words = JSON.parse(document.getElementById("dv-words").textContent);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  function toggle(mark) {
    const open = mark.getAttribute("aria-expanded") !== "true";
    mark.setAttribute("aria-expanded", open);
    document.getElementById(mark.getAttribute("aria-controls")).hidden = !open;
  }

  async function copy(button, text) {
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else return void prompt(button.textContent, text); // plain HTTP has no clipboard
    button.dataset.label ??= button.textContent;
    button.textContent = words.copied;
    setTimeout(() => (button.textContent = button.dataset.label), 1500);
  }

  // Practice mode: every step is covered, and the first covered one has a button.
  const practice = document.querySelector(".dv-practice");

  function offerNext(derivation) {
    derivation.querySelector(".dv-reveal")?.remove();
    const line = derivation.querySelector(".dv-covered .dv-line");
    if (!line) return null;
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "dv-reveal", textContent: words.reveal });
    return line.appendChild(button);
  }

  function setPractice(on) {
    practice.setAttribute("aria-checked", on);
    for (const derivation of all(".dv-derivation")) {
      for (const group of all(".dv-group:has(button.dv-mark)", derivation)) {
        const toBeRead = group.matches(':has(.dv-concealed), [data-role="pitfall"], [data-role="theorem"]');
        group.classList.toggle("dv-covered", on && !toBeRead);
      }
      offerNext(derivation);
    }
  }

  function reveal(button) {
    const group = button.closest(".dv-group");
    group.classList.remove("dv-covered");
    (offerNext(group.parentElement) ?? group.querySelector(".dv-mark")).focus();
  }

  const ACTIONS = {
    "button.dv-mark": toggle,
    ".dv-reveal": reveal,
    ".dv-practice": (button) => setPractice(button.getAttribute("aria-checked") !== "true"),
    "[data-copy]": (button) => copy(button, button.dataset.copy),
    "[data-copy-link]": (button) => copy(button, new URL(`#${button.dataset.copyLink}`, location).href),
    ".dv-step:not(.dv-covered) .dv-reason": (reason, target) => {
      if (!target.closest("a, mjx-container") && getSelection().isCollapsed)
        toggle(reason.closest(".dv-step").querySelector(".dv-mark"));
    },
  };
  document.addEventListener("click", ({ target }) => {
    const selector = Object.keys(ACTIONS).find((selector) => target.closest(selector));
    if (selector) ACTIONS[selector](target.closest(selector), target);
  });

  // A link may lead into a folded solution, or to evidence whose function stands above it.
  function showTarget() {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (!target?.matches(".dv-step, .dv-derivation, .dv-evidence")) return;
    for (let fold = target; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    (target.closest(".dv-function") ?? target).scrollIntoView();
  }
  addEventListener("hashchange", showTarget);
  addEventListener("load", showTarget);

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
  const watchSizes = () => all(SCROLLING).forEach((line) => sizes.observe(line));
  watchSizes();
  // On a touch screen the theme takes code out of the tab order again, sooner or later than we act.
  new MutationObserver((changes) =>
    changes
      .filter(({ target }) => target.matches(SCROLLING) && !target.hasAttribute("tabindex"))
      .map(({ target }) => noteOverflow(target))
      .forEach((write) => write()),
  ).observe(document.body, { subtree: true, attributeFilter: ["tabindex"] });
  addEventListener("load", watchSizes); // the theme wraps tables later
  document.addEventListener(
    "scroll",
    ({ target }) => target.matches?.(".dv-scroll") && noteOverflow(target)(),
    { capture: true, passive: true },
  );

  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = all("details:not([open])");
    for (const fold of unfolded) fold.open = true;
    for (const image of all("img[loading]")) image.loading = "eager";
  });
  addEventListener("afterprint", () => unfolded.forEach((fold) => (fold.open = false)));

  for (const chapter of all(".dv-map li")) {
    const arcs = all(`.dv-map path[data-to="${chapter.dataset.chapter}"]`);
    const light = (on) => () => arcs.forEach((arc) => arc.classList.toggle("dv-lit", on));
    for (const event of ["pointerenter", "focusin"]) chapter.addEventListener(event, light(true));
    for (const event of ["pointerleave", "focusout"]) chapter.addEventListener(event, light(false));
  }
})();
