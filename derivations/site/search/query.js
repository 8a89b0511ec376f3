// A query as ideas. Each has the phrases that may stand for it, with a weight, and perhaps a home.
const OTHER_NAME = 0.75;
const IMPORTANCE = { term: 1, word: 0.8, character: 0.4 };
const LONGEST_NAME = 12; // tokens
const segmenter = Intl.Segmenter && new Intl.Segmenter("zh", { granularity: "word" });

// Each name of the glossary and of the vocabulary, as an idea.
function lexiconOf({ terms, synonyms, generic }) {
  const groups = [...terms, ...synonyms.map((line) => ({ names: line.split(";") }))];
  const given = new Set(groups.flatMap(({ names }) => names.map(phrase)));
  const shortened = (name) =>
    generic
      .map(phrase)
      .filter((last) => name.endsWith(last))
      .map((last) => name.slice(0, 1 - last.length))
      .filter((short) => short.length > 3);
  const lexicon = new Map();
  for (const { names, url } of groups) {
    const full = [...names, ...names.map((name) => name.replaceAll("-", ""))].map(phrase);
    const all = [...full, ...full.flatMap(shortened)];
    for (const name of all.filter((name) => full.includes(name) || !given.has(name))) {
      const idea = lexicon.get(name) ?? { phrases: new Map(), homes: [] };
      for (const other of all) idea.phrases.set(other, other === name ? 1 : OTHER_NAME);
      if (url) idea.homes.push(url);
      lexicon.set(name, idea);
    }
  }
  // A synonym of a glossary term shares its home.
  for (const idea of [...lexicon.values()].filter(({ homes }) => !homes.length))
    idea.borrowed = [...idea.phrases.keys()].flatMap((name) => lexicon.get(name)?.homes ?? []).slice(0, 1);
  return lexicon;
}

// Splits `list` at its longest run that is in `known`, then each side likewise.
function splitAt(list, known) {
  for (let length = Math.min(list.length, LONGEST_NAME); length > 0; length--)
    for (let at = list.length - length; at >= 0; at--) {
      const name = joined(list.slice(at, at + length).map(({ key }) => key));
      if (known(name, length))
        return [...splitAt(list.slice(0, at), known), name, ...splitAt(list.slice(at + length), known)];
    }
  return list.length ? [list] : [];
}

// Chinese has no spaces, so the browser's dictionary parts its words.
function wordsOf(list) {
  const text = list.map(({ word }) => (HAN.test(word) ? word : ` ${word} `)).join("");
  return text.split(" ").filter(Boolean).flatMap((run) => {
    if (!HAN.test(run)) return [run];
    return segmenter ? [...segmenter.segment(run)].map(({ segment }) => segment) : run.match(/.{1,2}/gu);
  });
}

// `text` is all of the site's, and `keys` is the same as phrases.
function queryReader(index, text, keys) {
  const lexicon = lexiconOf(index);
  const filler = new Set(index.filler.trim().split(/\s+/).map(phrase));
  const ideaOf = (name) => lexicon.get(name) ?? { phrases: new Map([[name, 1]]), homes: [] };
  const isUsed = (name) => keys.includes(name);
  const counts = new Map();
  for (const word of folded(`${text} ${index.synonyms} ${index.filler}`).match(/[a-z]+/g))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  const spellings = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  const spelt = new Set(spellings.map(stem));

  // A word that the site never uses may be unfinished, or mistyped.
  function guessed(token, isLast) {
    const typed = alike(folded(token.word));
    if (!/^[a-z]{2,}$/.test(typed) || spelt.has(token.key)) return token;
    const begun = isLast && spellings.find((word) => alike(word).startsWith(typed));
    const word = begun || (typed.length > 5 && spellings.find((word) => isSlipFor(typed, alike(word))));
    return word ? { word, key: stem(word) } : token;
  }

  // A Chinese word that the site never uses may be made of shorter ones that it does.
  function ideasOfWord(word) {
    const name = phrase(word);
    if (lexicon.has(name) || !HAN.test(word) || isUsed(name)) return [[name, ideaOf(name)]];
    const parts = splitAt(tokens(word), (part, length) => filler.has(part) || (length > 1 && isUsed(part)));
    const found = parts.filter((part) => typeof part === "string");
    return (found.length ? found : [name]).map((part) => [part, ideaOf(part)]);
  }

  return (query) => {
    const closedUp = (word) => (spelt.has(stem(word.replace("-", ""))) ? word.replace("-", "") : word);
    const list = tokens(query.replace(/[a-z]+-[a-z]+/gi, (word) => (isUsed(phrase(word)) ? word : closedUp(word)))).map((token, at, all) => guessed(token, at === all.length - 1));
    const isName = (name, length) => (lexicon.has(name) || filler.has(name)) && (length > 1 || !HAN.test(name));
    const named = splitAt(list, isName).flatMap((part) =>
      typeof part === "string" ? [[part, ideaOf(part)]] : wordsOf(part).flatMap(ideasOfWord),
    );
    const telling = named.filter(([name]) => lexicon.has(name) || !filler.has(name));
    return [...new Map(telling.length ? telling : named)].map(([name, { phrases, homes, borrowed }]) => ({
      phrases,
      homes: borrowed ?? homes,
      importance: IMPORTANCE[lexicon.has(name) ? "term" : name.trim().length > 1 ? "word" : "character"],
    }));
  };
}
