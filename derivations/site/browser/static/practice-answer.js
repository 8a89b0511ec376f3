// The judge's answer to a typed line, in the words of the page.
import { create } from "./elements.js";
import { instance, typeset } from "./math.js";

const TONES = { follows: "proved", wrong: "refuted", no_progress: "tested", undecided: "unchecked" };
export const isArrow = (relation) => /iff|implie/.test(relation);

export async function answerElement(answer, { said, macros, isExercise, isFirst }) {
  const { outcome, reason, counterexample } = answer;
  const math = async (latex) => create("span", { className: "dv-scroll dv-typed-math" }, await typeset(latex, { macros }));
  const sentence = async (text) => {
    const [before, after] = text.split("{formula}");
    return after === undefined ? [text] : [before, await math(`\\displaystyle ${answer.formula}`), after];
  };
  const inExercise = isExercise && (isFirst || reason !== "copied") && said.exercise[reason];
  const why = inExercise || (isArrow(answer.relation) && said.statement[reason]) || said.reason[reason];
  const parts = [];
  if (answer.reading)
    parts.push(create("p", { className: "dv-read" }, said.read_as, " ", await math(`\\displaystyle {} ${answer.relation} ${answer.reading}`)));
  const verdict = create("b", { className: `dv-verdict dv-${TONES[outcome]}` }, said.outcome[outcome]);
  parts.push(create("p", {}, verdict, " ", ...(await sentence(why))));
  if (counterexample) parts.push(await values(counterexample, isArrow(answer.relation) ? {} : { left: said.above, right: said.yours }, macros));
  if (answer.slip) parts.push(create("p", { className: "dv-slip" }, ...(await sentence(said.slip[answer.slip]))));
  if (answer.detail) parts.push(create("p", { className: "dv-said" }, said.checker_says, " ", create("span", { lang: "en" }, answer.detail)));
  const element = create("div", { className: `dv-answer dv-${TONES[outcome]}` }, ...parts);
  Object.assign(element.dataset, { outcome, reason });
  return element;
}

// The sides are named as the two lines that they are. Those of a statement would only confuse.
async function values(found, names, macros) {
  const element = await instance(found, { macros });
  const sides = [...element.querySelectorAll(".dv-sides > span")];
  if (!names.left) element.querySelector(".dv-sides").remove();
  else if (sides.length === 2) [sides[0].firstChild.data, sides[1].firstChild.data] = [names.left, names.right];
  return element;
}
