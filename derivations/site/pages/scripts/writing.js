// The buttons that open a desk for a typed line. The desk itself is loaded when one is pressed.
const tasksHolder = () => browser && article.querySelector("[data-tasks]");
const tasksOf = (kind) => tasksHolder()?.getAttribute(`data-${kind}-tasks`).split(" ") ?? [];
const isBegun = ({ draft, lines, done }) => Boolean(draft || (lines.length && !done));

function writeButton(textContent) {
  return create("button", { type: "button", className: "dv-write", textContent });
}

// For a covered step, if it takes a typed line.
function offerToWrite(id, whole) {
  return tasksOf("step").includes(id) ? [writeButton(words[isBegun(workOn(id, whole)) ? "write_on" : "write"])] : [];
}

function offerToAnswer(whole) {
  const parts = new Map();
  for (const id of tasksOf("exercise")) {
    const solution = document.getElementById(id)?.closest(".solution");
    if (solution) parts.set(solution, [...(parts.get(solution) ?? []), workOn(`${id}:exercise`, whole)]);
  }
  for (const [solution, works] of parts) {
    const holder = solution.previousElementSibling?.matches(".dv-answering") ? solution.previousElementSibling : create("div", { className: "dv-answering" });
    const isDone = works.every((work) => work.done);
    const said = works.some(isBegun) ? "write_on" : isDone ? "answer_again" : "answer";
    const offer = create("p", { className: "dv-choices" });
    if (isDone) offer.append(create("b", { className: "dv-verdict dv-proved", textContent: words.answered }));
    offer.append(writeButton(words[said]));
    holder.querySelector(".dv-choices")?.remove();
    holder.append(offer);
    if (!holder.isConnected) solution.before(holder);
  }
}

function closeDesks(selector) {
  for (const desk of all(selector)) desk.dispatchEvent(new Event("dv-leave"));
}

// All that a desk may do to the page. `place` is the step's group, or the holder above a solution.
function deskHost(place) {
  const page = pageName;
  const groupOf = (id) => document.getElementById(id).closest(".dv-group");
  return {
    url: new URL(tasksHolder().dataset.tasks, location).href,
    megabytes: browser.megabytes,
    work: (key) => workOn(key, wholeProgress(), page),
    keep: (key, changes) => keepWork(key, changes, page),
    get prefersLatex() {
      return wholeProgress().latex;
    },
    set prefersLatex(latex) {
      changeProgress((whole) => (whole.latex = latex));
    },
    uncover: (id) => uncover(groupOf(id)),
    // The focus goes to what the reader is likely to press next.
    closed() {
      showProgress();
      const around = place.closest(".dv-group") ? place.parentElement : place;
      (around.querySelector(".dv-choices button") ?? place.querySelector(".dv-mark"))?.focus({ preventScroll: true });
    },
  };
}

onClick(".dv-write", async (button) => {
  const place = button.closest(".dv-group, .dv-answering");
  if (place.ariaBusy === "true") return;
  place.querySelector(".dv-not-opened")?.remove();
  place.ariaBusy = "true";
  try {
    const desks = await browser.load("practice.js");
    await (place.matches(".dv-group") ? desks.openStep : desks.openExercise)(place, deskHost(place));
  } catch {
    place.append(create("p", { className: "dv-not-opened", role: "alert", textContent: words.not_opened }));
  } finally {
    place.ariaBusy = null;
  }
});
