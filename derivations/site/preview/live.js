// Under `mkdocs serve`: asks for news of the page, and puts in what has changed without a reload.
(() => {
  const PAUSE = 250; // ms
  const CONTAINERS = "div, details, section, blockquote, ul, ol, li, dl, dd";
  const MARKS = "[data-verdict], .dv-mark, .dv-verdict";
  const articleOf = (page) => page.querySelector("article") ?? page.querySelector("[role=main], main") ?? page.body;
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  const tagOf = (node) => (node.matches?.(".md-typeset__scrollwrap") ? "TABLE" : node.nodeName);
  const kindOf = (node) => `${node.nodeName} ${node.id} ${node.className}`;
  const marksOf = (root) =>
    [...root.querySelectorAll(MARKS)]
      .filter((mark) => !mark.closest(".dv-account, .dv-practice-home"))
      .map((mark) => mark.dataset.verdict ?? mark.className)
      .join();
  const copy = (node) => document.importNode(node, true);

  // `live` was `before` until scripts touched it. What is the same in `after` stays as it is:
  // open folds, chosen tabs, sliders. Returns false if the two no longer match.
  function morph(live, before, after) {
    const [shown, old, fresh] = [live, before, after].map((node) => [...node.childNodes]);
    if (!old.every((node, at) => shown[at] && tagOf(shown[at]) === tagOf(node))) return false;
    const tail = shown[old.length] ?? null;
    let next = 0;
    for (const node of fresh) {
      let at = old.findIndex((each, place) => place >= next && kindOf(each) === kindOf(node));
      if (at > next + 2) at = -1; // more likely new than moved up past others
      if (at < 0) {
        live.insertBefore(copy(node), next < old.length ? shown[next] : tail);
        continue;
      }
      while (next < at) shown[next++].remove();
      next++;
      if (old[at].isEqualNode(node)) continue;
      const holds = node.matches?.(CONTAINERS) && !node.matches('[class*="dv-"]');
      if (!(holds && old[at].cloneNode().isEqualNode(node.cloneNode()) && morph(shown[at], old[at], node)))
        shown[at].replaceWith(copy(node));
    }
    while (next < old.length) shown[next++].remove();
    return true;
  }

  function addAssets(page) {
    const address = (tag) => new URL(tag.getAttribute("src") ?? tag.getAttribute("href"), location).href;
    const assets = (root) => [...root.head.querySelectorAll("script[src], link[rel=stylesheet]")];
    const present = new Set(assets(document).map(address));
    for (const tag of assets(page).filter((each) => !present.has(address(each)))) {
      const made = document.createElement(tag.localName);
      for (const { name, value } of tag.attributes) made.setAttribute(name, value);
      document.head.append(made);
    }
  }

  function show({ before, after }) {
    const page = parse(after), live = articleOf(document), fresh = articleOf(page);
    const fits = before && morph(live, articleOf(parse(before)), fresh);
    if (!fits || marksOf(live) !== marksOf(fresh)) live.replaceChildren(...copy(fresh).childNodes);
    addAssets(page);
    document.dispatchEvent(new Event("dv-changed"));
  }

  // MathJax has a rule for each character, so its style sheet grows as pages are typeset.
  async function addRules() {
    const { sheet, href } = document.querySelector('link[href$="/math.css"]');
    const latest = new CSSStyleSheet();
    latest.replaceSync(await (await fetch(href)).text());
    const present = new Set([...sheet.cssRules].map((rule) => rule.cssText));
    for (const { cssText } of latest.cssRules)
      if (!present.has(cssText)) sheet.insertRule(cssText, sheet.cssRules.length);
  }

  // Instant navigation brings another article, and with it another state.
  const stateOfPage = () => JSON.parse(document.querySelector("meta[name=dv-preview]")?.content ?? "null");
  let article = articleOf(document), path = location.pathname, state = stateOfPage(), styles = state.styles;

  async function ask() {
    if (article !== articleOf(document)) [article, path, state] = [articleOf(document), location.pathname, stateOfPage()];
    if (!state || path !== location.pathname) return;
    const news = await (await fetch(`${path}?dv-since=${state.version}`)).json();
    if (news.styles > styles) await addRules();
    styles = news.styles ?? styles;
    if (!news.frame || article !== articleOf(document) || path !== location.pathname) return;
    if (news.frame !== state.frame) return location.reload();
    if (news.after) show(news);
    state = { frame: news.frame, version: news.version };
  }

  (async () => {
    for (;;) {
      let pause = PAUSE;
      if (!document.hidden) await ask().catch(() => (pause *= 10)); // the server has stopped
      await new Promise((done) => setTimeout(done, pause));
    }
  })();
})();
