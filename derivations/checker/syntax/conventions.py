"""Notation whose meaning varies between authors, and the words that tell which one is meant."""

from __future__ import annotations

import re
from typing import NamedTuple

from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of

NORM, INNER_PRODUCT = r"\lVert \rVert", r"\langle , \rangle"
_ENTRYWISE = r"(?:element|entry|component|point)-? ?wise|hadamard|逐|对应元素"
_BASE = r"base[\s$-]*{0}\b|log_\{{?{0}\b|以[\s$]*{0}[\s$]*为底|底数?[为是取][\s$]*{0}\b"
_OTHER_NORMS = (
    (r"(?:ell|l)[_^]?\{?1\b|\b(?:1|one)[\s$-]*(?:norm|范数)|manhattan|一范数", r"\|u\|_1"),
    (r"infty|infinity|(?:max|sup)\w*[ -]norm|无穷", r"\|u\|_\infty"),
    ("spectral|operator norm|nuclear|谱范数|核范数", ""),
)


class Convention(NamedTuple):
    """Its words are regular expressions, sought in a clause with its formulas."""

    signs: tuple[str, ...]
    noun: str
    usual: str = "."  # without one of these, a clause that names it gives it another meaning
    rivals: tuple[tuple[str, str], ...] = ()  # each with its value at u, if a formula can say it

    def rival_in(self, clause: str) -> str | None:
        return next((value for said, value in self.rivals if has(said, clause)), None)


_CONVENTIONS = (
    Convention(
        (NORM,),
        "norm|number of|largest|sum of|范数",
        r"euclid|(?<![\d/])2\b|two-norm|usual|standard|ordinary|frobenius|the norm\b|欧|二范数"
        "|(?:表示|的|为|是)范数",
        _OTHER_NORMS,
    ),
    Convention(
        (INNER_PRODUCT,),
        "product|form|积",
        "euclid|usual|standard|ordinary|frobenius|dot|the (?:inner|scalar) product(?! ind)|欧|标准"
        "|点积|(?:表示|的|为|是)内积",
        (("weighted|加权", ""),),
    ),
    Convention(
        ("log",),
        r"\blog|entrop|对数|熵",
        rivals=(
            (_BASE.format("(?:2|two)") + r"|in bits|binary log|比特", r"\log_2 u"),
            (_BASE.format("(?:10|ten)") + "|(?:common|decimal) log|常用对数", r"\log_{10} u"),
            (_BASE.format(r"(?:\d+|[ab])"), ""),
        ),
    ),
    Convention(("sin", "cos", "tan"), "angle|角", rivals=(("in degrees|角度制|以度", ""),)),
    Convention(
        ("[ ]", r"\{ \}", r"\lfloor \rfloor", r"\lceil \rceil"),
        "bracket|括号",
        rivals=(("nearest|fractional part|四舍五入|小数部分", ""),),
    ),
    Convention(
        ("[ ]",),
        "bracket|括号",
        rivals=(("floor|integer part|(?:greatest|largest) integer|取整|整数部分|最大整数", ""),),
    ),
    Convention((r"\lvert \rvert",), "bars", rivals=_OTHER_NORMS),
    Convention(
        (r"\cdot", r"\times", "*", "^2", "^- 1"),
        "products|powers|乘法",
        rivals=((f"{_ENTRYWISE}|convolution|卷积|kronecker", ""),),
    ),
    Convention((r"\odot", r"\circ"), ".", f"{_ENTRYWISE}|元素|entr(?:y|ies)|compos|复合"),
    Convention(("relu",), "relu", rivals=(("leaky|泄漏", ""),)),
    Convention(("softmax",), "softmax", rivals=(("temperature|温度", ""),)),
    Convention(
        ("sign", "sgn", "sigmoid", "softplus", "gelu", "swish", "logit", "tr", "erf"), "(?!)"
    ),
    Convention(("e",), ".", r"2\.7|euler|natural|base|exp|constant|number|\\lim|自然|底|常数"),
    Convention((r"\pi",), ".", r"3\.1|circ|constant|number|period|angle|area|圆|常数|周期"),
    Convention(
        ("I", "I_", r"\mathbf{I}", r"\mathbf{I}_"), ".", "identity|unit|indicator|单位|指示"
    ),
    Convention((r"\delta_",), ".", r"kronecker|delta |\b1\b|克罗内克"),
    Convention((r"\Gamma",), ".", "gamma function|伽[马玛]|Gamma[$ ]*函数"),
    Convention((r"\Phi",), ".", "normal|gauss|cdf|distribution function|正态|分布函数"),
    Convention(("B",), ".", "beta|贝塔"),
)
# Right after a formula, or right before it, these say what it stands for.
_NAMES_IT = re.compile(
    r"\s*(?:(?:will |to |always )?(?:denotes?|means?|stands? for|represents?)\b"
    r"|(?:is|be|are|for) (?:an?|any|the|some|our)\b|表示|代表|指|[是为])",
    re.IGNORECASE,
)
_CALLS_IT = re.compile(r"(?:\b(?:the|an?|any) (?:[\w$\\{}-]+ ){1,2}|\bby |范数|内积)\s*$", re.I)
_SWEEPING = re.compile(
    r"\b(?:all|throughout|always|here|from now on|in (?:this|these|what)|measured)\b|s are\b"
    "|所有|[均都]|一律|本[文章节]|以下|这里|约定",
    re.IGNORECASE,
)


def has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def conventions_of(sign: str) -> list[Convention]:
    return [each for each in _CONVENTIONS if sign in each.signs]


def declared_of(sign: str, before: str, after: str) -> dict[str, str]:
    """Its value by the words around a mention of it, if they give it another than the usual."""
    said = f"{before} {after}"
    for each in conventions_of(sign) if _NAMES_IT.match(after) or _CALLS_IT.search(before) else ():
        rival = each.rival_in(said)
        if rival is not None or (has(each.noun, said) and not has(each.usual, said)):
            return {sign: rival or ""}
    return {}


def declared_for_all(clause: str) -> dict[str, str]:
    """The same, for each sign that a clause such as "all logarithms are base 2" speaks of."""
    meant = [each for each in _CONVENTIONS if _SWEEPING.search(clause) and has(each.noun, clause)]
    rivals = ((each, each.rival_in(clause)) for each in meant)
    return {sign: value for each, value in rivals if value is not None for sign in each.signs}


def sign_of(factor: Syntax) -> str:
    r"""What all uses of one notation share. \|x\|_1 and \log_2 are notations of their own."""
    base, under = factor.base, factor.script("sub")
    if base.kind == "group":
        sign = base.text.replace(" ", " , " if base.parts[0].kind == "items" else " ")
    else:
        sign = word_of(base.text).lower() or base.text or base.kind
    is_letter = base.name and not word_of(base.name)
    return sign if under is None else f"{sign}_{'' if is_letter else under}"


def script_sign(factor: Syntax) -> str:
    """That of its last power or factorial."""
    last = factor.scripts[-1] if factor.scripts else factor
    return f"^{last.parts[0]}" if last.kind == "sup" else "!" * (last.text == "!")
