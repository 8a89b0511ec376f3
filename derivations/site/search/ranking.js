// Ranks sections by the ideas of a query, and picks the place in each to land on.
const FIELDS = { title: 1.2, heading: 1.2, label: 0.9, text: 1 };
const KINDS = { text: 1, summary: 0.7, exercise: 0.65 };
const OUTSIDE_CHAPTERS = 0.45;
const IMPLIED = 0.8; // a term, in a section that does not say it but is of the chapter that treats it
const HOME = 3; // for the section that the glossary names, if the query is that term alone
const LEAST_COVERAGE = 0.5; // of the best hit's
const LONGEST_QUERY = 200; // characters
const EXCERPT = { han: 80, other: 170 }; // characters

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const bestOf = (list, score) => list.reduce((best, each) => (score(each) > score(best) ? each : best));
const strength = (idea, keys) => Math.max(...[...idea.phrases].map(([name, weight]) => (keys.includes(name) ? weight : 0)));
const frequency = (idea, keys) => sum([...idea.phrases].map(([name, weight]) => weight * occurrences(keys, name)));

function prepared({ pages }) {
  return pages.flatMap((page) =>
    page.sections.map((section) => {
      const passages = section.passages.map((each) => ({ ...each, keys: phrase(each.text), labelKeys: phrase(each.label) }));
      const keys = {
        title: phrase(page.title),
        heading: phrase(section.heading),
        label: passages.map(({ labelKeys }) => labelKeys).join("|"),
        text: passages.map(({ keys }) => keys).join("|"),
      };
      const weight = KINDS[section.kind] * (page.isChapter ? 1 : OUTSIDE_CHAPTERS);
      return { ...section, page, passages, keys, weight, all: Object.values(keys).join("|") };
    }),
  );
}

// Text as pieces, of which every second one matches the query.
function marked(text, ideas) {
  const list = tokens(text);
  const names = ideas.flatMap(({ phrases }) => [...phrases.keys()].map((name) => name.trim().split(" ")));
  const pieces = [];
  let done = 0;
  list.forEach(({ start }, at) => {
    const length = Math.max(0, ...names.map((keys) => (keys.every((key, i) => list[at + i]?.key === key) ? keys.length : 0)));
    if (!length || start < done) return;
    const { end } = list[at + length - 1];
    pieces.push(text.slice(done, start), text.slice(start, end));
    done = end;
  });
  return [...pieces, text.slice(done)];
}

function excerpt(text, ideas) {
  const width = HAN.test(text) ? EXCERPT.han : EXCERPT.other;
  const [before, match] = marked(text, ideas);
  const from = match && text.length > width ? Math.max(before.length - Math.floor(width / 3), 0) : 0;
  const start = from && (tokens(text).find((token) => token.start >= from)?.start ?? from);
  return marked((start ? "…" : "") + text.slice(start, start + width) + (start + width < text.length ? "…" : ""), ideas);
}

function searchIn(index) {
  const sections = prepared(index);
  const text = sections.flatMap(({ page, heading, passages }) => [page.title, heading, ...passages.map((each) => each.text)]);
  const ideasOf = queryReader(index, text.join(" "), sections.map(({ all }) => all).join("|"));

  // The section that an address lies in. A step's id is its derivation's, with a number.
  function place(url) {
    const [page, anchor] = url.split("#");
    const own = sections.filter((section) => section.page.url === page);
    for (const name of [anchor, anchor?.replace(/-\d+$/, "")]) {
      const section = own.find((each) => each.anchor === name || each.passages.some((p) => p.anchor === name));
      if (section) return { section, passage: section.passages.find((p) => p.anchor === name) ?? section.passages[0] };
    }
    return own.length ? { section: own[0], passage: own[0].passages[0] } : null;
  }

  function weighed(ideas) {
    const rarity = (found) => (found ? Math.log(1 + sections.length / found) : 2);
    const raw = ideas.map((idea) => idea.importance * rarity(sections.filter(({ all }) => strength(idea, all)).length));
    return ideas.map((idea, at) => ({ ...idea, share: raw[at] / sum(raw) }));
  }

  function scored(section, ideas, homes) {
    const { keys, passages } = section;
    const over = (score) => sum(ideas.map((idea) => idea.share * score(idea)));
    if (!ideas.some((idea) => strength(idea, section.all))) return { coverage: 0 };
    const isImplied = (idea) => idea.homes.some((url) => url.split("#")[0] === section.page.url);
    const coverage = over((idea) => (strength(idea, section.all) ? 1 : isImplied(idea) ? IMPLIED : 0));
    const named = (idea, field) => FIELDS[field] * strength(idea, keys[field]);
    const inFields = over((idea) => {
      const count = frequency(idea, keys.text);
      const names = ["title", "heading", "label"].map((field) => named(idea, field));
      return Math.max(...names) + 0.25 * sum(names) + (FIELDS.text * count) / (count + 1.5);
    });
    // What the page is about need not be said again in the passage.
    const fit = (passage) =>
      over((idea) => {
        const own = Math.max(strength(idea, passage.keys), 1.3 * strength(idea, passage.labelKeys));
        return Math.max(own, 0.9 * strength(idea, keys.title)) + 0.1 * own;
      }) + (passage.label ? 0.15 : 0);
    const passage = bestOf(passages, fit);
    const home = homes.find((each) => each.section === section);
    const score = section.weight * coverage ** 2 * (inFields + fit(passage) + (home ? HOME * home.share ** 4 : 0));
    if (home?.share > 0.99) return { ...home, coverage, score };
    const anchor = passage.anchor && `#${passage.anchor}`;
    return { section, passage, url: section.page.url + anchor, coverage, score };
  }

  // "式3.27", "Eq. (3.27)", "3-27" and "3。27" all name one equation.
  function equationsIn(query) {
    const keys = phrase(query.replace(/(?<=\p{Nd})[-–。](?=\p{Nd})/gu, "."));
    return index.equations
      .filter(({ number, url }) => keys.includes(phrase(number)) && place(url))
      .map(({ number, url, text }) => ({ ...place(url), url, number, text, coverage: 1 }));
  }

  // `isWhole` is false if no section has all of the query. A hit's texts are as `marked` gives them.
  return (typed) => {
    const query = typed.slice(0, LONGEST_QUERY);
    const ideas = weighed(ideasOf(query));
    const homes = ideas.flatMap(({ homes, share }) => homes.map((url) => ({ ...place(url), url, share })));
    const ranked = sections.map((section) => scored(section, ideas, homes)).filter(({ coverage }) => coverage);
    const most = Math.max(...ranked.map(({ coverage }) => coverage));
    const close = ranked.filter(({ coverage }) => coverage > LEAST_COVERAGE * most).sort((a, b) => b.score - a.score);
    const found = [...equationsIn(query), ...close];
    const hits = found
      .filter((hit) => !found.some((other) => other.number && !hit.number && other.section === hit.section))
      .map(({ url, section: { heading, page }, passage, number, text }) => ({
        url,
        heading: number ? ["", `(${number})`, ` ${heading}`] : marked(heading || page.title, ideas),
        page: marked(heading || number ? page.title : "", ideas),
        excerpt: excerpt(text ?? passage.text, ideas),
      }));
    return { hits, isWhole: found.some(({ coverage }) => coverage > 0.99) };
  };
}
