// Practice: each step is covered until it is asked for, or written.
let practiceHome, practiceSwitch;

const stepOf = (group) => (group.id ? group : group.querySelector(".dv-step")).id;
const practised = (derivation) =>
  all(".dv-group:has(button.dv-mark)", derivation).filter(
    (group) => !group.matches(':has(.dv-concealed), [data-role="pitfall"], [data-role="theorem"]'),
  );

function cover(derivation, whole) {
  for (const group of practised(derivation)) {
    group.classList.toggle("dv-covered", whole.on && !shownSteps(whole).includes(stepOf(group)));
    group.classList.toggle("dv-written", whole.on && workOn(stepOf(group), whole).done);
  }
  derivation.querySelector(".dv-choices")?.remove();
  const next = derivation.querySelector(".dv-covered");
  if (!next) return;
  const choices = next.querySelector(".dv-line").appendChild(create("span", { className: "dv-choices" }));
  const reveal = create("button", { type: "button", className: "dv-reveal", textContent: words.reveal });
  choices.append(...offerToWrite(stepOf(next), whole), reveal);
}

function showProgress() {
  const whole = wholeProgress();
  practiceSwitch.setAttribute("aria-checked", whole.on);
  for (const derivation of all(".dv-derivation")) cover(derivation, whole);
  offerToAnswer(whole);
  closeDesks(".dv-group:not(.dv-covered) > .dv-desk:not(.dv-finished), .dv-covered > .dv-finished");
}

// With the lines before it, since a step starts from the last of those.
function uncover(group) {
  const groups = practised(group.parentElement);
  const ids = groups.slice(0, groups.indexOf(group) + 1).map(stepOf);
  changeProgress((whole) => (whole.shown[pageName] = [...new Set([...shownSteps(whole), ...ids])]));
  showProgress();
}

onClick(".dv-reveal", (button) => {
  const group = button.closest(".dv-group");
  uncover(group);
  (group.parentElement.querySelector(".dv-reveal") ?? group.querySelector(".dv-mark")).focus();
});
onClick(".dv-practice", () => {
  changeProgress((whole) => {
    whole.on = !whole.on;
    delete whole.shown[pageName];
  });
  showProgress();
});
onClick(".dv-clear", (button) => {
  if (!confirm(words.clear_question)) return;
  closeDesks(".dv-desk");
  clearProgress();
  showProgress();
  button.nextElementSibling.textContent = words.cleared;
});

// Another page may have changed it meanwhile.
addEventListener("pageshow", ({ persisted }) => persisted && practiceSwitch && showProgress());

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

onPage(() => {
  const home = article.querySelector(".dv-practice-home");
  if (home !== practiceHome) {
    switchFollower.disconnect();
    switchFollower.takeRecords();
    practiceSwitch?.remove(); // it may be in the dock
    [practiceHome, practiceSwitch] = [home, home?.querySelector(".dv-practice")];
    if (home) switchFollower.observe(home);
  }
  if (practiceSwitch && wholeProgress().on) showProgress();
  else offerToAnswer(wholeProgress());
});
