// What a reader has uncovered and typed. Both languages share it; docs/manual/practice.md has the format.
const PROGRESS_KEY = `derivations.practice:${siteRoot}`;
const PROGRESS_FORMAT = 2; // 1 was the same without `latex` and `work`
let unstored; // takes the place of storage that is forbidden, full, or a later edition's

const asRecord = (value) => (value?.constructor === Object ? value : {});
const asList = (value) => (Array.isArray(value) ? value : []);

function storedProgress() {
  try {
    return JSON.parse(localStorage.getItem(PROGRESS_KEY));
  } catch {
    return null; // damaged, or storage is forbidden
  }
}

function wholeProgress() {
  const stored = unstored ?? storedProgress();
  const { on, latex, shown, work } = [1, PROGRESS_FORMAT].includes(stored?.version) ? stored : {};
  return { version: PROGRESS_FORMAT, on: on === true, latex: latex === true, shown: asRecord(shown), work: asRecord(work) };
}

// It is read afresh for each change, since another tab may have made one too.
function changeProgress(change) {
  const whole = wholeProgress();
  change(whole);
  unstored = whole;
  if (storedProgress()?.version > PROGRESS_FORMAT) return;
  try {
    localStorage.setItem(PROGRESS_KEY, JSON.stringify(whole));
    unstored = undefined;
  } catch {
    // It lasts as long as the page.
  }
}

function clearProgress() {
  const { on, latex } = wholeProgress();
  unstored = { version: PROGRESS_FORMAT, on, latex };
  try {
    localStorage.removeItem(PROGRESS_KEY);
  } catch {
    // Nothing was stored.
  }
  changeProgress(() => {});
}

const shownSteps = (whole) => asList(whole.shown[pageName]);
const pageWork = (whole, page = pageName) => asRecord(whole.work[page]);

function workOn(key, whole = wholeProgress(), page = pageName) {
  const { draft, lines, stamp, done } = asRecord(pageWork(whole, page)[key]);
  const isLine = (line) => asList(line).length === 2 && line.every((part) => typeof part === "string");
  return { draft: typeof draft === "string" ? draft : "", lines: asList(lines).filter(isLine), stamp, done: done === true };
}

function keepWork(key, changes, page) {
  changeProgress((whole) => (whole.work[page] = { ...pageWork(whole, page), [key]: { ...workOn(key, whole, page), ...changes } }));
}
