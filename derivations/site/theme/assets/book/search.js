// The search dialog. The index, which also ranks, is fetched when the dialog first opens.
(() => {
  const dialog = document.querySelector(".book-search");
  const parts = ["input", "[role=status]", ".book-retry", "ol"];
  const [input, status, retry, list] = parts.map((part) => dialog.querySelector(part));
  const words = JSON.parse(dialog.dataset.words);
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
  let loading = false;

  function load() {
    if (loading || window.dvSearch) return;
    const script = create("script", { src: dialog.dataset.root + dialog.dataset.index });
    script.onload = script.onerror = () => {
      loading = false;
      script.remove();
      update();
    };
    loading = true;
    document.head.append(script);
    update();
  }

  function open() {
    dialog.showModal();
    input.select();
    load();
  }

  function marked(tag, pieces) {
    const element = create(tag);
    element.append(...pieces.map((textContent, i) => (i % 2 ? create("mark", { textContent }) : textContent)));
    return element;
  }

  function item({ url, heading, page, excerpt }) {
    const [element, link] = [create("li"), create("a", { href: dialog.dataset.root + url })];
    link.append(marked("b", heading), marked("small", page), marked("span", excerpt));
    element.append(link);
    return element;
  }

  function update() {
    retry.hidden = loading || Boolean(window.dvSearch);
    list.replaceChildren();
    status.textContent = window.dvSearch ? "" : loading ? words.loading : words.failed;
    if (!window.dvSearch || !input.value.trim()) return;
    const { hits, isWhole } = window.dvSearch(input.value);
    status.textContent = hits.length ? (isWhole ? words.found : words.closest).replace("{count}", hits.length) : words.none;
    list.append(...hits.map(item));
    dialog.scrollTop = 0;
  }

  document.querySelector(".book-search-button").addEventListener("click", open);
  retry.addEventListener("click", () => (input.focus(), load()));
  input.addEventListener("input", update);
  dialog.addEventListener("click", ({ target }) => (target === dialog || target.closest("a")) && dialog.close());
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation(); // the theme has shortcuts of its own
    if (event.isComposing) return;
    const stops = [input, ...list.querySelectorAll("a")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) stops[stops.indexOf(event.target) + move]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1] ? stops[1].click() : load();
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
