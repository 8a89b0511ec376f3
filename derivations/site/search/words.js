// Text as keys that compare equal across case, width, accents, endings and spelling.
// The scripts of this folder are joined with an index, and need no browser.
const HAN = /\p{Script=Han}/u;
// A Chinese character, a number such as 3.27, or a word of any other script.
const TOKEN = /\p{Script=Han}|\p{Nd}+(?:[.．]\p{Nd}+)+|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+(?:['’‘ʼ`´][a-z]+)?/giu;
const ENDINGS = [
  [/['’‘ʼ`´]/g, ""],
  [/(?<=..)ies$/, "y"],
  [/(?<=..[^su])s$/, ""],
  [/(?<=[aeiouy].*[^e])(ing|ed)$/, ""],
  [/(?<=...)e$/, ""],
  [/(?<=...)([iy])[sz](ation|er)?$/, "$1z"],
  [/(?<=...)our$/, "or"],
  [/(?<=..)([tb])er$/, "$1r"],
  [/(?<=..)([lpt])\1$/, "$1"],
];

const folded = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const alike = (word) => word.replaceAll("z", "s"); // for a word that is too rough to stem
const stems = new Map();

function stem(word) {
  if (!stems.has(word)) stems.set(word, ENDINGS.reduce((rest, rule) => rest.replace(...rule), folded(word)));
  return stems.get(word);
}

const tokens = (text) =>
  [...text.matchAll(TOKEN)].map(({ 0: word, index }) => ({ word, key: stem(word), start: index, end: index + word.length }));

// Keys with a space on each side, so that finding a phrase is finding a substring.
const joined = (keys) => ` ${keys.join(" ")} `;
const phrase = (text) => joined(tokens(text).map(({ key }) => key));

function occurrences(keys, wanted) {
  let count = 0;
  for (let at = keys.indexOf(wanted); at >= 0; at = keys.indexOf(wanted, at + 1)) count++;
  return count;
}

// One letter added, lost or changed, or two neighbours exchanged.
function isSlipFor(a, b) {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const restsAgree = (i, j) => a.slice(at + i) === b.slice(at + j);
  const exchanged = a[at] === b[at + 1] && a[at + 1] === b[at] && restsAgree(2, 2);
  return restsAgree(1, 0) || restsAgree(0, 1) || restsAgree(1, 1) || exchanged;
}
