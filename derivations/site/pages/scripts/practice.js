// Practice: each step is covered until it is asked for. Both languages share the progress.
const PRACTICE_KEY = `derivations.practice:${siteRoot}`;
const PRACTICE_FORMAT = 1; // { version, on, shown: { page: [step ids] } }
let practiceHome, practiceSwitch;

function storedProgress() {
  try {
    return JSON.parse(localStorage.getItem(PRACTICE_KEY));
  } catch {
    return null; // damaged, or storage is forbidden
  }
}

function readProgress() {
  const stored = storedProgress();
  const { on, shown } = stored?.version === PRACTICE_FORMAT ? stored : {};
  return { on: on === true, shown: new Set(Array.isArray(shown?.[pageName]) ? shown[pageName] : []) };
}

function saveProgress() {
  const stored = storedProgress();
  if (stored?.version > PRACTICE_FORMAT) return; // a later edition's, which must not be lost
  const shown = { ...stored?.shown, [pageName]: [...progress.shown] };
  try {
    localStorage.setItem(PRACTICE_KEY, JSON.stringify({ version: PRACTICE_FORMAT, on: progress.on, shown }));
  } catch {
    // Without storage it lasts as long as the page.
  }
}

let progress;
const stepOf = (group) => (group.id ? group : group.querySelector(".dv-step")).id;
const practised = (derivation) =>
  all(".dv-group:has(button.dv-mark)", derivation).filter(
    (group) => !group.matches(':has(.dv-concealed), [data-role="pitfall"], [data-role="theorem"]'),
  );

// Returns the button of the first line that is still covered.
function cover(derivation) {
  for (const group of practised(derivation))
    group.classList.toggle("dv-covered", progress.on && !progress.shown.has(stepOf(group)));
  derivation.querySelector(".dv-reveal")?.remove();
  const button = create("button", { type: "button", className: "dv-reveal", textContent: words.reveal });
  return derivation.querySelector(".dv-covered .dv-line")?.appendChild(button);
}

function showProgress() {
  practiceSwitch.setAttribute("aria-checked", progress.on);
  all(".dv-derivation").forEach(cover);
}

// With the lines before it, since a step starts from the last of those.
function uncover(group) {
  const groups = practised(group.parentElement);
  for (const each of groups.slice(0, groups.indexOf(group) + 1)) progress.shown.add(stepOf(each));
  saveProgress();
  return cover(group.parentElement);
}

onClick(".dv-reveal", (button) => {
  const group = button.closest(".dv-group");
  (uncover(group) ?? group.querySelector(".dv-mark")).focus();
});
onClick(".dv-practice", () => {
  progress = { on: !progress.on, shown: new Set() };
  saveProgress();
  showProgress();
});

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted || !practiceSwitch) return;
  progress = readProgress(); // which another page may have changed meanwhile
  showProgress();
});

// Once its own place has scrolled away, the switch moves to the theme's dock, or to a corner.
const switchFollower = new IntersectionObserver(
  (entries) => {
    const { isIntersecting, target: home } = entries.at(-1);
    const dock = document.querySelector("[data-practice-dock]");
    const holder = (!isIntersecting && dock) || home;
    const hadFocus = document.activeElement === practiceSwitch;
    home.style.minWidth ||= `${home.offsetWidth}px`;
    if (practiceSwitch.parentElement !== holder) holder.append(practiceSwitch);
    practiceSwitch.classList.toggle("dv-floating", !isIntersecting && !dock);
    if (hadFocus) practiceSwitch.focus({ preventScroll: true });
  },
  { rootMargin: `-${HEADER}px 0px 100% 0px` },
);

onPage((isNew) => {
  const home = article.querySelector(".dv-practice-home");
  if (home !== practiceHome) {
    switchFollower.disconnect();
    switchFollower.takeRecords();
    practiceSwitch?.remove(); // it may be in the dock
    [practiceHome, practiceSwitch] = [home, home?.querySelector(".dv-practice")];
    if (home) switchFollower.observe(home);
  }
  if (isNew) progress = readProgress();
  if (practiceSwitch && progress.on) showProgress();
});
