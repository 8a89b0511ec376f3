"""Notation whose meaning varies between authors, and the words in which they speak of it."""

from __future__ import annotations

from typing import NamedTuple

from derivations.checker.syntax.signs import BARS, INNER_PRODUCT, LAW, NORM
from derivations.checker.tree.densities import LAWS

_NEVER = "(?!)"
_ENTRYWISE = (
    r"(?:element|entry|component|point|coordinate)[- ]?(?:wise|by[- ]\w+)|each (?:entry|element)"
    "|hadamard|逐[个元分项]|按元素|对应元素|每个元素"
)
_BASE = r"base[\s$-]*{0}\b|log_\{{?{0}\b|以[\s$]*{0}[\s$]*为底|底数?均?[为是取][\s$]*{0}\b"
_BITS = r"in bits|\bbinary log|(?<=s are )binary|比特"
_POWER = "exponent(?!ial)|power|superscript|上标|幂"
_ORDINAL = r"(?:first|second|its) (?:parameter|argument)|parameter(?:i[sz]|s? of)|个参数|的参数"
_OTHER_NORMS = (
    (r"(?:ell|\bl)[_^]?\{?1\b|\b(?:1|one)[\s$-]*(?:norm|范数)|一范数", r"\|u\|_1"),
    (r"(?:ell|\bl)[_^]?\{?\\infty|(?:max|sup|inf)\w*[ -]norm|无穷范数", r"\|u\|_\infty"),
    (
        "(?:spectral|operator|nuclear) norm|谱范数|核范数|sum of (?:the )?absolute|largest|绝对值[之的]和|最大",
        "",
    ),
)
_TUNED = ((r"leaky|temperature|\bgain\b|泄漏|温度", ""),)


class Convention(NamedTuple):
    """Its words are regular expressions, sought in prose that has its formulas in `$`."""

    signs: tuple[str, ...]
    noun: str  # for what it stands for
    usual: str  # all that may be said of it, if it has its usual meaning
    rivals: tuple[
        tuple[str, str], ...
    ] = ()  # each with its value at u and v, if a formula can say it
    glyph: str = _NEVER  # for the mark itself, of which only a convention speaks
    is_family: bool = False  # its rivals are often spoken of beside it, as other norms are
    is_called: bool = False  # its letter is standard only before a bracket


def _letter(signs: str, usual: str, glyph: str = _NEVER, is_called: bool = False) -> Convention:
    """One usual word is enough for a letter."""
    return Convention(
        tuple(signs.split()), _NEVER, f".*(?:{usual}).*", glyph=glyph, is_called=is_called
    )


def _law(key: str, noun: str, rival: str, cue: str = _ORDINAL) -> Convention:
    said = f"^(?=.*(?:{cue}))(?=.*(?:{rival}))"
    signs = (f"{LAW}{word}" for word in LAWS[key].words)
    return Convention(tuple(signs), noun, ".*", ((said, ""),))


CONVENTIONS = (
    Convention(
        (NORM,),
        "norm|范数",
        r"euclid\w*|\$?(?:\\ell|l)?[_^]?\{?(?<![\d/])2\}?\$?|frobenius|length|magnitude|distance"
        r"|\$[^$]*_\{?2\}?\$|norm|residual|error|欧[氏式]|欧几里[得德]|二?范数|长度|模长?",
        _OTHER_NORMS,
        "double bars|双竖线",
        is_family=True,
    ),
    Convention(
        (INNER_PRODUCT,),
        "(?:inner|scalar) product|bilinear form|内积",
        r"euclid\w*|frobenius|(?:dot|inner|scalar) product|欧[氏式]|点积|内积",
        (("weighted|加权", ""),),
        "angled? brackets|尖括号",
        is_family=True,
    ),
    Convention(
        (BARS,),
        "bars",
        r"absolute|modulus|determinant|length|magnitude|cardinality|euclid\w*|norm|elements|set"
        "|绝对值|行列式|模长?|长度|集合|元素|个数|基数|大小",
        _OTHER_NORMS,
        "(?:single|vertical) bars|单竖线|绝对值符号",
    ),
    Convention(
        ("log",),
        r"log(?:arithm)?(?!-| lik| odds| prob| loss)|对数(?!似然|几率|据)",
        r"natural|logarithms?|logs?|base|\$?\be\b\$?|\$\\ln[ (]*\w?\)?\$|nats|自然|对数|以|为?底数?",
        (
            (_BASE.format("(?:2|two)") + f"|{_BITS}", r"\log_2 u"),
            (_BASE.format("(?:10|ten)") + "|(?:common|decimal) log|常用对数", r"\log_{10} u"),
            (_BASE.format(r"(?:\d+|three)"), ""),
        ),
    ),
    Convention(("H",), "entrop(?:y|ie)|熵", ".*", ((_BITS, ""),), is_family=True, is_called=True),
    Convention(
        ("sin", "cos", "tan"),
        "angle|sine|cosine|trigonometric|角|正弦|余弦",
        ".*",
        ((r"in degrees|角度制|以度|单位[为是]度", ""),),
    ),
    Convention(
        ("[ ]", r"\{ \}"),
        "bracket|brace|括号",
        ".*",
        (("floor|(?:integer|fractional) part|(?:greatest|largest) integer|取整|[整小]数部分", ""),),
    ),
    Convention(
        (r"\lfloor \rfloor", r"\lceil \rceil"),
        "floor|ceiling|取整",
        ".*",
        (("nearest|towards? zero|四舍五入|向零", ""),),
    ),
    Convention(
        (r"\cdot", r"\times", "*"),
        r"\bdot(?! product)|点乘|点号",
        r"dot|inner|scalar|products?|multipl\w+|点[积乘]|内积|乘[法积]",
        ((_ENTRYWISE, r"u \odot v"),),
        r"cent(?:red|ered|ral) dot|dot between",
    ),
    Convention(("^2",), f"{_POWER}|square(?! ma| root)|平方", ".*", ((_ENTRYWISE, r"u \odot u"),)),
    Convention(("^- 1",), f"{_POWER}|inverse|逆", ".*", ((_ENTRYWISE, r"u \oslash (u \odot u)"),)),
    Convention(
        (r"\odot", r"\circ"), _NEVER, f".*(?:{_ENTRYWISE}|元素|entr(?:y|ies)|compos|复合).*"
    ),
    Convention(
        ("'",), r"prime(?!s? (?:number|factor))|撇号?", r".*(?:deriv|differentiat|导|\\lim).*"
    ),
    Convention(("tr", "trace"), "trace|迹", r"trace|sum|diagonal|迹|主?对角[线项]?|元素|之和"),
    *(
        Convention(
            (word,),
            word,
            f"{word}|activation|logistic|rectif\\w+|linear|unit|激活",
            _TUNED,
            is_family=True,
        )
        for word in ("relu", "sigmoid", "softmax", "softplus", "gelu", "swish", "logit")
    ),
    Convention(("sign", "sgn"), "sign function|符号函数", "sign(?:um)?|符号"),
    Convention(("exp",), _NEVER, r".*(?:\be\^|exponential|指数).*"),
    Convention(("var",), _NEVER, r"variances?|covariance|random|协?方差|随机"),
    _letter(
        "e", r"2\.7|euler|natural|base|exp|constant|\\lim|自然|底|常数", r"letter e\b|字母 ?e\b"
    ),
    _letter(r"\pi", r"3\.1|circ|constant|period|angle|area|圆|常数|周期", r"letter pi\b"),
    _letter(r"I I_ \mathbf{I} \mathbf{I}_", "identity|unit|indicator|information|单位|指示|信息"),
    _letter(r"\delta_", r"kronecker|delta |\b1\b|克罗内克"),
    _letter(r"\Gamma", "gamma[$ ]*(?:function|函数)|伽[马玛]"),
    _letter(r"\Phi", "normal|gauss|cdf|distribution function|正态|分布函数"),
    _letter("B", "beta|贝塔", is_called=True),
    _letter(r"V D \mathbb{V} \mathbb{D}", "variance|divergence|方差|散度", is_called=True),
    _law("normal", "normal|gaussian|正态|高斯", "precision|deviation|精度|标准差", "second|第二"),
    _law("exponential", "exponential|指数分布", r"\bmean\b|scale|均值|尺度"),
    _law("gamma", "gamma|伽[马玛]", "scale|尺度", "."),
    _law("geometric", "geometric|几何分布", "failures|失败", "."),
)


def conventions_of(sign: str) -> list[Convention]:
    return [each for each in CONVENTIONS if sign in each.signs]
