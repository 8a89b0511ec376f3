"""What words say of a name, as in "a projection $P$". A word that is not known may matter."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from derivations.checker.pages.model import Formula
from derivations.checker.syntax import words
from derivations.checker.syntax.runs import Tokens, is_names, outer, relations
from derivations.checker.syntax.spellings import word_of

# Grammar, and the nouns and adjectives that hold of whatever has the declared type.
_HARMLESS = re.compile(
    r"""(?<![a-z])(?:number\ of\ \w+
    |an?|the|its|their|our|this|these|that|which|it|we|any|all|each|every|some|one
    |two|three|both|another|other|and|or|so|of|in|on|to|at|by|with|for|where|if|when|then|here|also
    |now|i\.e|is|are|be|ha(?:s|ve)|holds?|let|take|fix|suppose|assume|given|consider|define|denote
    |write|put|set|throughout|satisf(?:y|ies)|such|arbitrary|fixed|known|unknown|real|whole|natural
    |square|column|row|smooth|differentiable|continuous|number|scalar|constant|vector|matri(?:x|ces)
    |function|variable|(?:hyper)?parameter|coefficient|point|value|entr(?:y|ies)|ind(?:ex|ices)|size
    |dimension|data|design|input|output|feature|example|target|weight|bias(?:es)?|score|logit
    |gradient|learning|rate|step|event|discrete|random)s?(?![a-z])
    |假设|给定|已知|任意|任取|考虑|定义|表示|其中|这里|满足|固定|[一两三]个|实数|实值|自然数|标量|常数
    |[行列]?向量|矩阵|方阵|函数|变量|超?参数|系数|下标|维数|数据|设计|输入|输出|特征数|样本数?|目标
    |权重|偏置|得分|梯度|学习率|步长|光滑|可[微导]|连续|以及|对于|所有|[设令记取若当对为是的和与及且或都均有则时即点实]""",
    re.IGNORECASE | re.VERBOSE,
)
_TRAIT = re.compile(r"(?:positive |negative )?(?:semi\W?)?definite|[^\W\d_][\w-]+|[\u4e00-\u9fff]")
_BREAK = re.compile(r"(?<!\bi)[.,;:(\n，。；：（]|\b(?:and|with|where)\b|[且和与]")
_JOINER = re.compile(r"\s*(?:[,，、]|and|, and|和|与|及)\s*")
_COPULA = r"(?:(?:is|are|be)\b|[都均]?[是为])"
_PREDICATE = re.compile(rf"\s*{_COPULA}")
_NAMES_IT = re.compile(rf"\s*(?:{_COPULA} )?(?:(?:the|its|their|our|denotes?)\b|表示)", re.I)
# After these, a sentence does something with a name, and says nothing of it.
_GOVERNS = re.compile(r"(?:\b(?:to|in|of|by|on|over|from|at|for)|关于|对|把|将)\s*$", re.IGNORECASE)
_RANGES = {"(", "[", r"\{", "+", "++", r"\mathbb{S}"}
# A clause that supposes something of what it names in words: "if the matrix is …", "for a …,".
_PREMISE = re.compile(
    rf"(?:\b(?:if|when|since|because|suppose|assume|provided)\b|若|如果|当|由于|因为|假设)"
    rf"[^,，:：]*?(?<![a-z]){_COPULA}([^,，:：]*)|(?:\b(?:suppose|assume)\b|假?设(?![计置备])|假定)([^,，:：]*)"
    rf"|当([^,，:：]*)时|^\s*(?:for\b(?! the\b)|对于)([^,，:：]*)[,，]",
    re.IGNORECASE,
)
_ASSUMED = re.compile(r"(?:\b(?:Suppose|Assume|[Ww]e assume)\b|假[设定])([^.。\n]*)")


class Description(NamedTuple):
    """Each holds the words that are not known to be harmless."""

    stated: tuple[str, ...] = ()  # as in "N is nilpotent", in a given
    faint: tuple[str, ...] = ()  # as in "the margin γ", or outside the givens


def around(paragraph: Sequence[Formula]) -> list[tuple[list[str], list[str]]]:
    """For each formula, the clauses that lead up to it, and those that follow it."""
    found: list[tuple[list[str], list[str]]] = []
    for formula in reversed(paragraph):
        before, after = _BREAK.split(formula.lead_in), _BREAK.split(formula.lead_out)
        if found and _JOINER.fullmatch(formula.lead_out) and "\\in" not in formula.latex:
            after = found[-1][1]  # "A and B are nilpotent"
        elif after[1:] and (found or words.first_sentence(formula.lead_out) != formula.lead_out):
            after.pop()  # it leads up to the next formula
        if formula is paragraph[0]:
            before = _BREAK.split(formula.before) if formula.is_given else before
        found.append((before if formula is paragraph[0] else before[-1:], after))
    return found[::-1]


def described(formula: Formula, tokens: Tokens, before: list[str], after: list[str]) -> Description:
    lead = "".join(before[-1:])
    if not formula.is_given:
        is_subject = is_names(tokens) or relations(tokens) == [r"\in"]
        is_stated = _PREDICATE.match("".join(after[:1])) or words.LASTING.search(" ".join(before))
        is_told = is_subject and not formula.display and (is_stated or not _GOVERNS.search(lead))
        return Description(faint=traits_in([lead, *after[:1]]) if is_told else ())
    predicate = [each for each in after[:1] if _PREDICATE.match(each) and not _NAMES_IT.match(each)]
    inside = [tokens[at] for at in outer(tokens, "PROSE", "NAME")]
    signs, texts = relations(tokens), {token.text for token in tokens}
    said = [k.text if k.kind == "PROSE" else word_of(k.text) * (not signs) for k in inside]
    if signs in ([], [r"\in"], [r"\to"]):
        said += predicate
        said += words.PROPERTY.findall(f"{lead} , {''.join(after[:1])}") * (not texts & _RANGES)
    stated = traits_in(said)
    return Description(
        stated, tuple(each for each in traits_in(before + after) if each not in stated)
    )


def supposed(prose: str) -> str:
    return " ".join(traits_in([part for found in _PREMISE.findall(prose) for part in found]))


def assumed(prose: str) -> str:
    """The same, of all the sentences that open with "suppose", and so hold for those after them."""
    return " ".join(traits_in(_ASSUMED.findall(prose)))


def traits_in(clauses: Sequence[str]) -> tuple[str, ...]:
    rest = _HARMLESS.sub(" ", " , ".join(c for c in clauses if not words.keyword(c)).lower())
    return tuple(dict.fromkeys(_TRAIT.findall(rest)))
