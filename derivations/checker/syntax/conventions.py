"""Notation whose meaning varies between authors, and the words in which they speak of it."""

from __future__ import annotations

from typing import NamedTuple

from derivations.checker.syntax.signs import BARS, GRADIENT, INNER_PRODUCT, JACOBIAN, NORM, PAIR
from derivations.checker.syntax.words import OTHER_SUMS
from derivations.checker.tree.densities import LAWS

Rivals = tuple[tuple[str, str], ...]
NEVER = "(?!)"
# Whichever law a page has, these words may be about how it is written.
PARAMETERS = (
    r"(?:first|second) (?:parameter|argument|slot)|\bparameteri[sz]\w* (?:\w+ ){0,3}by (?:its|the)"
    r"|mean first|this family|第[一二]个参数|两个参数(?:依次|分别)"
)
_ENTRYWISE = (
    r"(?:element|entry|component|point|coordinate)[- ]?(?:wise|by[- ]\w+)"
    "|every entry|each (?:entry|element)|hadamard|逐[个元分项]|按元素|对应元素|每个元素"
)
_BASE = r"base[\s$-]*{0}\b|log_\{{?{0}\b|以[\s$]*{0}[\s$]*为底|底数?[均都]?[为是取][\s$]*{0}\b"
_BITS = r"in bits|\bbinary log|(?<=s are )binary|比特"
_POWER = "exponent(?!ial)|power|superscript|上标|幂"
_LAYOUT = "layout|布局"
_AS_A_ROW = r"\b(?:is|are|as|into|be) (?:a )?rows?\b(?! of)|[是为成作]行向量"
_FAILURES = r"fail(?:ures|ed)|before the first|失败|0, ?1, ?2|(?:from|at) zero"
_BY_MEAN = "(?:by|is) (?:its|the|their) (?:mean|scale)|均值为参数"
_ALL_ROWS = rf"(?:(?:all|every|our) (?:\w+ )?vectors?|^vectors|向量[都均一]律?) ?(?:{_AS_A_ROW})"
_INVERSE = r"u \oslash (u \odot u)"
_NORMS = (
    (r"(?:ell|\bl)[_^]?\{?1\b|\b(?:1|one)[\s$-]*(?:norm|范数)|一范数", r"\|u\|_1"),
    (r"(?:ell|\bl)[_^]?\{?\\infty|(?:max|sup|inf)\w*[ -]norm|无穷范数", r"\|u\|_\infty"),
    ("(?:spectral|operator|nuclear) norm|谱范数|核范数", ""),
    ("sum of (?:the )?absolute|largest (?:abs|entry|coord)|绝对值[之的]和", ""),
)
_INNER = "(?:inner|scalar) product|内积"
_SPREAD = (
    "(?:(?:mean|location) and|second .* is) (?:its |the )?(?:standard dev|precision|scale)"
    "|均值[和与](?:标准差|精度)"
)
_RESCALED = r"(?:normali[sz]|rescal)\w+ (?:the )?(?:{0})|归一化的?(?:{0})"
_EUCLIDEAN = r"euclid\w*|frobenius|欧[氏式]|欧几里[得德]"


class Convention(NamedTuple):
    """Its words are regular expressions, sought in prose that has its formulas in `$`."""

    signs: tuple[str, ...]
    noun: str = NEVER  # for what it stands for
    usual: str = ""  # for its usual meaning. Without these, only a rival changes it
    rivals: Rivals = ()  # each with its value at u and v, if a formula can say it
    glyph: str = NEVER  # for the mark itself, of which only a convention speaks
    is_family: bool = False  # its rivals are often spoken of beside it, as other norms are
    is_called: bool = False  # its letter is standard only before a bracket


def _named(*words: str) -> Rivals:
    return (("|".join(words), ""),)


def _law(key: str, noun: str, usual: str, rival: str = NEVER) -> list[Convention]:
    """On a page that draws from it, a rival's words need not name it."""
    signs = tuple(word for word in LAWS[key].words if word != "exp")
    return [
        Convention(signs, f"{key}|{noun}|{PARAMETERS}", usual, is_called=True),
        Convention(signs, rival, "", _named(rival), is_family=True, is_called=True),
    ]


def _activation(word: str) -> Convention:
    usual, tuned = r"activation|logistic|rectif\w+|linear|unit|激活", r"leaky|temperature|\bgain\b"
    return Convention((word,), word, usual, _named(tuned, "泄漏|温度"), is_family=True)


CONVENTIONS = (
    Convention(
        (NORM,),
        "norm(?![a-rt-z])|范数",
        rf"{_EUCLIDEAN}|\$[^$]*_\{{?2\}}?\$|\$?(?:\\ell|l)?\^?(?<![\d/])2\$?|length|magnitude"
        "|distance|residual|error|二范数|长度|模长?",
        (*_NORMS, *_named(_RESCALED.format("norm|范数"))),
        "double bars|双竖线",
        is_family=True,
    ),
    Convention(
        (INNER_PRODUCT,),
        f"{_INNER}|bilinear form",
        f"{_EUCLIDEAN}|dot product|点积",
        _named("weighted|加权", _RESCALED.format(_INNER)),
        "angled? brackets|尖括号",
        is_family=True,
    ),
    Convention(
        (BARS,),
        "bars",
        rf"{_EUCLIDEAN}|absolute|modulus|determinant|length|magnitude|cardinality|norm|elements|set"
        "|绝对值|行列式|模长?|长度|集合|元素|个数|基数|大小",
        (*_NORMS, *_named("matrix of", _ENTRYWISE)),
        "(?:single|vertical) bars|单竖线|绝对值符号",
    ),
    Convention(
        ("log",),
        r"log(?:arithm|s?\b(?![- ](?:lik|odds|prob|loss|sum|part)))|对数(?!似然|几率|据)",
        r"natural|base|\$?\be\b\$?|\$\\ln[ (]*\w?\)?\$|nats|自然|以|为?底数?",
        (
            (_BASE.format("(?:2|two)") + f"|{_BITS}", r"\log_2 u"),
            (_BASE.format("(?:10|ten)") + "|(?:common|decimal) log|常用对数", r"\log_{10} u"),
            (_BASE.format(r"(?:\d+|three|[A-Zabq])") + r"|base \$\$", ""),
        ),
    ),
    Convention(("H",), "entrop(?:y|ie)|熵", "", _named(_BITS), is_family=True, is_called=True),
    Convention(
        ("sin", "cos", "tan"),
        "angle|sine|cosine|trigonometric|角|正弦|余弦",
        rivals=_named("in degrees|角度制|以度|单位[为是]度"),
    ),
    Convention(
        ("[ ]", r"\{ \}"),
        "bracket|brace|括号",
        rivals=_named("floor|(?:integer|fractional) part|est integer", "取整|[整小]数部分|大整数"),
    ),
    Convention(("[ ]",), rivals=_named(r"non-?negative integers|\\{ ?0 ?,|从 ?\$?0")),
    Convention(
        (r"\lfloor \rfloor", r"\lceil \rceil"),
        "floor|ceiling|取整",
        rivals=_named("nearest|towards? zero|四舍五入|向零"),
    ),
    Convention(
        (r"\cdot", r"\times", "*"),
        r"dot(?! product)|点乘|点号",
        r"dot|inner|scalar|products?|multipl\w+|点[积乘]|内积|乘[法积]",
        ((_ENTRYWISE, r"u \odot v"),),
        r"cent(?:red|ered|ral) dot|dot between",
    ),
    Convention(("",), "products|juxtapos|side by side|并排", "", ((_ENTRYWISE, r"u \odot v"),)),
    Convention(
        ("+", "-", ""),  # a product of arrays has sums in it
        "arithmetic|addition|semiring|加法|运算",
        rivals=_named(OTHER_SUMS, r"\bmod(?:ular)?\b|gf\(|模 ?\$?\d"),
    ),
    Convention(("^2",), f"{_POWER}|square(?! ma| root)|平方", "", ((_ENTRYWISE, r"u \odot u"),)),
    Convention(
        ("^2",),
        _POWER,
        rivals=_named(r"iterat|times .{2,12} is applied|compos|迭代|复合"),
        is_family=True,
    ),
    Convention((JACOBIAN,), _LAYOUT, "", (("denominator|分母", "u^T"),), is_family=True),
    Convention((GRADIENT,), _LAYOUT, "", (("numerator|分子", "u^T"),), is_family=True),
    Convention(
        (GRADIENT,), "gradient|partial deriv|梯度", "", ((_AS_A_ROW, "u^T"),), is_family=True
    ),
    Convention(("^T", r"^\top"), "vector|向量", rivals=_named(_ALL_ROWS)),
    Convention(("^- 1",), f"{_POWER}|inverse|逆", "", ((_ENTRYWISE, _INVERSE),)),
    Convention((r"\succeq", r"\preceq", r"\succ", r"\prec"), rivals=_named(_ENTRYWISE)),
    Convention((r"\odot", r"\circ"), usual=f"{_ENTRYWISE}|元素|entr(?:y|ies)|compos|复合"),
    Convention((r"\circ",), "compos|复合", rivals=_named("diagram|left to right|从左")),
    Convention(("/",), "slash|斜[杠线]", rivals=_named("round|floor|truncat|取整|整除")),
    Convention(
        (r"\lambda_",),
        "eigenvalue|特征值",
        rivals=_named("(?<!non.)(?<!non)increasing|ascending|smallest (?:to|first)|从小到大|升序"),
    ),
    Convention(("'",), "prime(?!s? (?:number|factor))|撇号?", r"deriv\w+|different\w+|导数|\\lim"),
    Convention(
        ("tr", "trace"),
        "trace|迹",
        "sum|diagonal|主?对角[线项]?|元素|之和",
        _named(_RESCALED.format("trace|迹")),
    ),
    Convention((PAIR,), "parenthes|round bracket|圆括号", "", ((_INNER, r"\langle u, v \rangle"),)),
    *map(_activation, ("relu", "sigmoid", "softmax", "softplus", "gelu", "swish", "logit")),
    Convention(
        ("sign", "sgn"),
        r"sign function|signum|sign of (?:zero|\$0)|符号函数",
        r"sign of (?!zero|\$0)|的符号",
        _named(r"\bzero|\b0\b|零"),
    ),
    Convention(("erf",), "error function|误差函数", r"gauss\w*"),
    Convention(("exp",), r"exp\b", "", _named(_BASE.format(r"\d+"))),
    Convention(("exp",), usual=r"\be\b|exponential|指数"),
    Convention(("var",), usual="variance|方差"),
    Convention(
        ("e",), usual=r"2\.7|euler|natural|base|exp|\\lim|自然|底", glyph=r"letter e\b|字母 ?e\b"
    ),
    Convention((r"\pi",), usual=r"3\.1|circ|constant|period|angle|area|圆|常数|周期"),
    Convention(
        ("I", "I_", r"\mathbf{I}", r"\mathbf{I}_"),
        usual="identity|unit|indicator|information|单位|指示|信息",
    ),
    Convention((r"\delta_",), usual=r"kronecker|delta |\b1\b|克罗内克"),
    Convention((r"\Gamma",), "gamma function|伽[马玛]函数", r"euler\w*|factorial|阶乘"),
    Convention(
        (r"\Phi",),
        usual="normal|gauss|cdf|distribution function|正态|分布函数",
        rivals=_named(r"\btail|(?:between|from) \$?0|尾"),
    ),
    Convention(("B",), usual="beta|贝塔", is_called=True),
    Convention(
        ("V", "D", r"\mathbb{V}", r"\mathbb{D}"),
        usual="variance|divergence|方差|散度",
        is_called=True,
    ),
    *_law("normal", "gaussian|正态|高斯", "(?<!inverse )(?:co)?variance|方差(?!的倒数)", _SPREAD),
    *_law(
        "exponential",
        "指数分布",
        "rate|速率",
        _BY_MEAN,
    ),
    *_law("gamma", "伽[马玛]分布", "rate|shape|速率", r"scale\b|尺度"),
    *_law("geometric", "几何分布", "trials|试验", _FAILURES),
    *_law("uniform", "均匀分布", "interval|ends|端点", r"\bloc\b|width of the interval|半宽"),
    *_law("beta", "贝塔分布", "shape|形状", "mean and (?:its )?(?:concentration|precision)"),
    *_law("poisson", "泊松", "rate|mean|强度|均值"),
    *_law("bernoulli", "伯努利|两点分布", "success|成功", r"\\pm ?1|rademacher"),
    *_law("laplace", "拉普拉斯分布", "scale|尺度"),
)


# What a step that has one of these signs, or draws from one of these laws, is read with.
USUAL = {
    NORM: r"\|u\|^2 = \sum_i u_i^2",
    INNER_PRODUCT: r"\langle u, v \rangle = \sum_i u_i v_i",
    "log": r"\log u = \ln u",
    "sign": r"\operatorname{sign}(0) = 0",
    "sgn": r"\operatorname{sgn}(0) = 0",
    r"\Phi": r"\Phi(0) = 1/2",
    "normal": r"\operatorname{Var}[\mathcal{N}(m, v)] = v",
    "exponential": r"\mathbb{E}[\operatorname{Exp}(r)] = 1/r",
    "gamma": r"\mathbb{E}[\operatorname{Gamma}(a, r)] = a/r",
    "geometric": r"\mathbb{E}[\operatorname{Geom}(p)] = 1/p",
}


def conventions_of(sign: str) -> list[Convention]:
    return [each for each in CONVENTIONS if sign in each.signs]
