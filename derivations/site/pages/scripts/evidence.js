// Opening a step, fetching its evidence, and copying.
let evidencePage;
onPage(() => (evidencePage = undefined));

async function fetchAccount(link) {
  evidencePage ??= fetch(link.href, { cache: "no-cache", signal: AbortSignal.timeout(30_000) })
    .then((answer) => (answer.ok ? answer.text() : Promise.reject(new Error(answer.statusText))));
  const id = link.closest(".dv-step").id;
  const html = (await evidencePage).split(`<!--${id}-->`)[1];
  return html.slice(0, html.indexOf(`<!--/${id}-->`)); // which throws if this was another page
}

// The plain link stays until the evidence has come. From a folder a page may not fetch.
async function loadEvidence(details) {
  const more = details.querySelector(".dv-more");
  if (!more || more.ariaBusy === "true" || location.protocol === "file:") return;
  const link = more.querySelector("a");
  const status = more.querySelector("[role=status]") ?? create("span");
  const hadFocus = more.contains(document.activeElement);
  status.setAttribute("role", "status");
  more.replaceChildren(status, " ", link);
  status.textContent = words.loading;
  more.ariaBusy = "true";
  try {
    more.outerHTML = await fetchAccount(link);
    watchSizes(details);
  } catch {
    evidencePage = undefined;
    more.ariaBusy = "false";
    status.textContent = words.not_loaded;
    link.before(create("button", { type: "button", className: "dv-retry", textContent: words.retry }), " ");
  }
  if (hadFocus) details.querySelector(".dv-retry, summary, a, button").focus();
}

function setOpen(mark, open) {
  const details = document.getElementById(mark.getAttribute("aria-controls"));
  mark.setAttribute("aria-expanded", open);
  details.hidden = !open;
  return open && loadEvidence(details);
}

function toggleStep(mark) {
  setOpen(mark, mark.getAttribute("aria-expanded") !== "true");
}

async function copy(button, text) {
  const actions = button.parentElement;
  actions.querySelector(".dv-by-hand")?.remove();
  try {
    await navigator.clipboard.writeText(text); // refused, or missing under plain HTTP
  } catch {
    const field = create("textarea", { value: text, readOnly: true });
    const note = create("span", { textContent: words.not_copied });
    note.setAttribute("role", "alert");
    actions.appendChild(create("label", { className: "dv-by-hand" })).append(note, field);
    field.focus();
    return field.select();
  }
  button.dataset.label ??= button.textContent;
  button.textContent = words.copied;
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

onClick("button.dv-mark", toggleStep);
onClick(".dv-more .dv-retry", (button) => loadEvidence(button.closest(".dv-details")));
onClick("[data-copy]", (button) => copy(button, button.dataset.copy));
onClick("[data-copy-link]", (button) => copy(button, new URL(`#${button.dataset.copyLink}`, location).href));
onClick(".dv-step:not(.dv-covered) .dv-reason", (reason, target) => {
  if (!target.closest("a, mjx-container") && getSelection().isCollapsed)
    toggleStep(reason.closest(".dv-step").querySelector(".dv-mark"));
});
