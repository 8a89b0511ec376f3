// Finds the sections of this language that hold every word typed, so Chinese needs no word breaks.
(() => {
  const dialog = document.querySelector(".book-search");
  const [input, status, list] = ["input", "[role=status]", "ol"].map((part) => dialog.querySelector(part));
  const MOST = 30;
  let requested = false;

  function open() {
    dialog.showModal();
    input.select();
    if (requested) return;
    requested = true;
    const src = dialog.dataset.root + dialog.dataset.index;
    document.head.append(Object.assign(document.createElement("script"), { src, onload: update }));
  }

  const count = (text, term) => text.toLowerCase().split(term).length - 1;

  function score([, page, heading, text], terms, phrase) {
    if (!terms.every((term) => count(`${page} ${heading} ${text}`, term))) return 0;
    const weigh = (term) =>
      8 * count(heading, term) + (heading ? 2 : 12) * count(page, term) + Math.min(count(text, term), 5);
    return terms.reduce((sum, term) => sum + weigh(term), 3 * weigh(phrase));
  }

  function marked(tag, text, pattern) {
    const element = document.createElement(tag);
    text.split(pattern).forEach((part, i) => {
      element.append(i % 2 ? Object.assign(document.createElement("mark"), { textContent: part }) : part);
    });
    return element;
  }

  function result([url, page, heading, text], pattern) {
    const at = Math.max(text.search(pattern), 0);
    const width = /[\u4e00-\u9fff]/.test(text) ? 80 : 170;
    const space = text.indexOf(" ", at - width / 3);
    const start = at < width / 3 ? 0 : space >= 0 && space < at ? space + 1 : Math.floor(at - width / 3);
    const snippet = (start ? "…" : "") + text.slice(start, start + width);
    const link = Object.assign(document.createElement("a"), { href: dialog.dataset.root + url });
    link.append(
      marked("b", heading || page, pattern),
      marked("small", heading && page, pattern),
      marked("span", snippet + (start + width < text.length ? "…" : ""), pattern),
    );
    const item = document.createElement("li");
    item.append(link);
    return item;
  }

  function update() {
    const phrase = input.value.normalize("NFKC").toLowerCase().replace(/["“”]/g, "").trim();
    status.textContent = "";
    list.replaceChildren();
    if (!phrase || !window.dvSearchIndex) return;
    const terms = phrase.split(/\s+/);
    const escaped = [phrase, ...terms].map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const pattern = new RegExp(`(${escaped.join("|")})`, "i");
    const found = window.dvSearchIndex
      .map((section) => [score(section, terms, phrase), section])
      .filter(([points]) => points)
      .sort(([a], [b]) => b - a);
    status.textContent = found.length ? dialog.dataset.found.replace("{count}", found.length) : dialog.dataset.none;
    list.append(...found.slice(0, MOST).map(([, section]) => result(section, pattern)));
  }

  document.querySelector(".book-search-button").addEventListener("click", open);
  input.addEventListener("input", update);
  dialog.addEventListener("click", ({ target }) => (target === dialog || target.closest("a")) && dialog.close());
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation(); // the theme has shortcuts of its own
    if (event.isComposing) return;
    const stops = [input, ...list.querySelectorAll("a")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) stops[stops.indexOf(event.target) + move]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input[type=text], textarea")) return;
    event.preventDefault();
    open();
  });
})();
