// Hovering over a symbol, or tapping it, shows the given that declared it last.
(() => {
  const SCRIPTED = "mjx-msub, mjx-msup, mjx-msubsup";
  const DECLARES = /^(∈|:|:=|≔)$/;
  const BOUNDS = /^[<>≤≥≠≻⪰]$/;

  // The spellings under which a letter may have been declared, the most exact first.
  function spellings(letter) {
    let name = letter.textContent + (letter.firstElementChild?.className.match(/NCM-\w+/) ?? "");
    let upper = "";
    let lower = "";
    for (let node = letter; ; node = node.parentElement) {
      const parent = node.parentElement;
      if (parent.matches("mjx-mover > mjx-base")) {
        name += parent.parentElement.querySelector("mjx-over").textContent;
      } else if (parent.matches(SCRIPTED) && node === parent.firstElementChild) {
        const { firstElementChild: first, lastElementChild: last } = parent.lastElementChild;
        if (!parent.matches("mjx-msub")) upper = "^" + first.textContent.replace(/^\(.*\)$/, "()");
        if (!parent.matches("mjx-msup")) lower = "_" + last.textContent;
      } else if (!parent.matches("mjx-mover, mjx-texatom:has(> :only-child)")) break;
    }
    const before = letter.previousElementSibling?.textContent === "Δ" ? ["Δ" + name] : [];
    return [...before, name + upper + lower, name + upper, name + lower, name + (lower && "_"), name];
  }

  // The names before the first relation of a given: `m, n ∈ ℕ`, `J(θ) := …`, `σ > 0`.
  function namesIn(given) {
    const nodes = [...given.querySelectorAll("mjx-math > :not(mjx-break)")];
    const end = nodes.findIndex(({ textContent: text }) => DECLARES.test(text) || BOUNDS.test(text));
    const names = [];
    let depth = 0;
    let expected = true;
    for (const node of nodes.slice(0, Math.max(end, 0))) {
      const text = node.textContent;
      if (/^[∀∑∏]/.test(text)) return [];
      depth += (text === "(") - (text === ")");
      const letter = node.matches("mjx-mi") ? node : node.querySelector("mjx-mi");
      if (expected && letter && text !== "Δ") {
        const [exact, , , anyIndex, bare] = spellings(letter);
        const hasIndex = anyIndex.endsWith("_") && !/_\d+$/.test(exact);
        names.push(exact, ...(hasIndex ? [anyIndex] : []));
        if (hasIndex && nodes[end].textContent !== "∈") names.push(bare);
        expected = false;
      } else if (text === "," && !depth) expected = true;
    }
    return names.map((name) => ({ name, given, weak: BOUNDS.test(nodes[end].textContent) }));
  }

  let declared;
  function givenOf(letter) {
    declared ??= [...document.querySelectorAll(".dv-given")].flatMap(namesIn);
    const inScope = declared.filter(
      ({ given }) =>
        given.compareDocumentPosition(letter) & Node.DOCUMENT_POSITION_FOLLOWING &&
        (given.closest(".suppose")?.contains(letter) ?? true),
    );
    for (const spelling of spellings(letter)) {
      const found = inScope.filter(({ name }) => name === spelling);
      const best = found.findLast(({ weak }) => !weak) ?? found[0];
      if (best) return best.given;
    }
    return null;
  }

  const tooltip = Object.assign(document.createElement("div"), { className: "dv-tooltip" });
  tooltip.setAttribute("role", "tooltip");
  let pointed = null;

  function line(...content) {
    const element = document.createElement("div");
    element.append(...content);
    return element.hasChildNodes() && element.textContent ? [element] : [];
  }

  function show(letter) {
    if (letter === pointed) return;
    pointed?.classList.remove("dv-pointed");
    tooltip.remove();
    pointed = letter;
    const given = letter && givenOf(letter);
    if (!given) return;
    const formula = [...given.querySelectorAll("mjx-container")].filter((math) => !math.closest(".dv-reason, .dv-details"));
    tooltip.replaceChildren(
      ...line(given.dataset.meaning),
      ...line(...formula.map((math) => math.cloneNode(true))),
      ...line(given.querySelector("template")?.content.cloneNode(true) ?? ""),
    );
    letter.classList.add("dv-pointed");
    tooltip.style.left = "0";
    document.body.append(tooltip);
    const box = letter.getBoundingClientRect();
    const widest = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
    const left = Math.max(8, Math.min(box.left + (box.width - tooltip.offsetWidth) / 2, widest));
    const above = box.top - tooltip.offsetHeight - 12;
    const origin = tooltip.offsetParent.getBoundingClientRect();
    tooltip.style.left = `${left - origin.left}px`;
    tooltip.style.top = `${(above > 56 ? above : box.bottom + 12) - origin.top}px`;
  }

  // A letter is smaller than a fingertip, so the nearest one within reach counts.
  function letterAt({ target, clientX: x, clientY: y }, reach) {
    const letters = target.closest?.("mjx-container")?.querySelectorAll("mjx-mi") ?? [];
    let nearest = null;
    for (const letter of letters) {
      const { left, right, top, bottom } = letter.firstElementChild.getBoundingClientRect();
      const distance = Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
      if (distance < reach) [nearest, reach] = [letter, distance];
    }
    return nearest;
  }

  document.addEventListener("pointermove", (event) => event.pointerType === "mouse" && show(letterAt(event, 3)));
  document.addEventListener("pointerup", (event) => event.pointerType !== "mouse" && show(letterAt(event, 14)));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && show(null));
})();
