"""What the words in and around a formula say about it, in English and Chinese."""

import re
from typing import NamedTuple


def _any(english: str, chinese: str = "") -> str:
    choices = "|".join(each.strip() for each in english.split("|"))
    return rf"(?:(?<![a-z])(?:{choices})(?![a-z]){chinese and '|'}{chinese})"


_HOLDS = r"(?:(?:which |this )?(?:holds|is true|is valid|valid) )?"
# Words inside a formula, each with the kind and the text of its token.
_KEYWORDS = {
    ("ARROW", r"\iff"): "iff|if and only if|当且仅当|等价于",
    ("ARROW", r"\implies"): "(?:which |this )?implies(?: that)?",
    ("AND", r"\land"): "and|且|并且|和|及|以及",
    ("OR", r"\lor"): "or|或|或者",
    ("IF", "if"): _HOLDS + "(?:if|when|whenever|as long as|(?:provided|assuming)(?: that)?)"
    "|若|如果|当|只要",
    ("IF", "where"): "where|with|其中|这里|式中",
    ("FORALL", r"\forall"): _HOLDS + "for(?: all| every| each| any)?"
    "|对于?(?:所有|任意|任何|一切|每个)?的?|任意",
    ("NAME", "otherwise"): "otherwise|else|其他|其它|否则|其余|其他情况|其他情形",
    ("PROSE", "then"): "then|we have|则|那么|时|有|则有|都有|时[，,]?有",
    ("PROSE", "so"): r"(?:and )?(?:so|hence|thus|therefore)(?: that)?|i\.e|that is"
    "|所以|因此|故|即|于是|从而|得|可得|解得",
    ("PROSE", "since"): r"since|because|as|by|using|因为|由于|由|根据|利用",
    ("PROSE", "let"): "let|set|suppose|assume|设|令|记|假设",
    ("PROSE", "subject to"): r"s\. ?t|subject to|such that|使得|满足|约束条件|约束为?",
}


def keyword(words: str) -> tuple[str, str] | None:
    bare = " ".join(words.strip(",.;:()[]，。；：（）~\\ \n").lower().split())
    found = (token for token, each in _KEYWORDS.items() if re.fullmatch(each, bare))
    return next(found, None)


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# The cues below are sought in the sentence around a formula. None of them makes a step pass.
LASTING = _pattern(
    _any(
        r"""let|suppos\w+|assum\w+|from now on|throughout|given that|told
        |^(?:(?:now|next|then|we),? )*(?:take|fix|put|set|consider|choose|pick)""",
        "假设|假定|设(?![计置备])|令|^取|固定|考虑|已知",
    )
)
CONDITIONAL = _pattern(
    _any(
        r"""if(?! we)|when(?! we)|whenever|unless|until|provided|suppos\w+|assum\w+|case|only
        |substitut\w+|plug\w*""",
        "若|如果|当(?!然|前)|只要|假[设定]|代入|时(?![间刻])",
    )
)
SETS_UP = _pattern(
    _any(
        "where|with|at|for|let|put|take|taking|fix|choose|given|under|on|has|having",
        "其中|设|令|取|对于|在|给定",
    )
    + r"[\s,，]*$"
)
DEMANDED = _pattern(
    _any(
        r"""solv\w+|solutions?|roots?|set|setting|equat(?:e|ing)|(?:the|an|this|normal) equations?
        |system|constrain\w+|conditions?|subject to|such that|requir\w+|must|needs?|want|demand
        |satisf\w+|updat\w+|repeat|iterat\w+|whether|until|find|exactly when|only (?:if|when)
        |suppose|assume|for some|means?|meaning|called|obeys?|define[sd]?|definition|propert\w+
        |choose|determine|for (?:what|which)|regions?|sketch|described by""",
        "区域|可行域|何值|试求|确定|解(?![释析])|方程|取值范围|定义域|置零|令|约束|条件|使得|满足|要求|需要|必须|更新|迭代|是否|假设|称为|定义|意味",
    )
)
DENIED = _pattern(
    _any(
        r"""not|never|\w+n['’]t|cannot|false|wrong\w*|incorrect\w*|mistak\w+|fails?|tempt\w+
        |(?:an|common|this|usual) error|naive\w*|might|may|would|think|guess
        |contradict\w+|absurd|impossible|rarely|seldom""",
        "不成立|不一定|不能|不是|不对|不要|并非|并不|未必|错|误以为|误写|矛盾|不可能",
    )
)
REJECTED = _pattern(
    r"[\s.。,，]*(?:[^.。]*[.。])?[^.。]*"  # by the end of the next sentence
    + _any(
        r"(?:this|that|it)(?: is|['’]s| was) (?:\w+ )?(?:wrong|false|incorrect|not true|a mistake)",
        "(?:这|上式|此式)[^。，]{0,6}(?:错|不对|不成立)",
    )
)
ASSERTED = _pattern(
    _any(
        r"""we (?:have|get|know|obtain|see|find)|recall|note|notice|observe|identity|since|because
        |therefore|thus|hence|so|always|gives|yields|expand\w*|simplif\w+|follows|clearly|using""",
        "我们有|则有|可知|可得|得到|注意|恒等|因为|由于|所以|因此|于是|从而|展开|化简|显然|利用",
    )
)
UNIVERSAL = _pattern(
    _any(
        r"identity|always|(?<!look )(?<!search )(?<!solve )for (?:all|every|any)",
        "恒等|恒成立|总有|任意",
    )
)
INTRODUCED = _pattern(
    _any(
        r"""let|now|next|consider|define\w*|denote\w*|take|another|instead|example|suppose|where
        |set|put|choose|if|for|with""",
        "设|令|记|定义|再|另|例|考虑|取|若|如果|其中|改",
    )
)
PROPERTY = _pattern(
    _any(
        r"""(?:skew-|anti)?symmetric|symmetry|(?:non-?)?(?:positive|negative|zero(?= [a-z]))
        |(?:semi-?)?definite|ortho(?:gonal|normal)|unit(?=[ -][a-z])|normali[sz]ed|idempotent
        |diagonal|convex|concave|commute|commuting|even|odd|integers?|cent[er]+d|monotone|increasing
        |decreasing|probability vector|eigenvector|small|large|interval
        |independent(?:ly)?|uncorrelated|rotation|permutation|triangular|stochastic matrix
        |(?:sums?|adds? up) to (?:one|zero|[01])""",
        "对称|正定|正交|单位|幂等|对角|凸函数|可交换|[正负]实?数|为[正负]|非[负零]|[偶奇整]数|归一|单调"
        "|独立|不相关|区间|(?:旋转|置换|三角)矩阵|和(?:为|等于)",
    )
)
_SUPPOSING = _any(
    r"if|when|whenever|for|let|suppos\w+|assum\w+|provided|where", "若|如果|当|设|其中"
)
SUPPOSED_PROPERTY = _pattern(rf"{_SUPPOSING}[^,;:，；：]{{0,30}}?({PROPERTY.pattern})")
# These keep a given from being taken as it stands.
_HEDGE = _any(
    r"""not|never|\w+n['’]t|cannot|neither|nor|unless|except|for example|for instance|e\.g|such as
    |possibly|perhaps|maybe|may|might|usually|typically|often|sometimes|whether|false|fails""",
    "不一定|不必|不要求|不假[设定]|不满足|不成立|不能|不是|并非|并不|未必|除非|除了|例如|比如|譬如|通常|可能",
)
_SOME = _any(
    "for some|for at least|for one|for most|for almost|there (?:is|are|exists?)|some|at least one",
    "存在|对某|对于某|某个|某些|至少",
)
HEDGE_BEFORE = _pattern(rf"(?:{_HEDGE}|{_SOME})(?:[.,，]?\s*$|[^.,;:，。；：]*$)")
HEDGE_NEXT_TO = _pattern(rf"{_HEDGE}(?: necessarily)?[\s.,，]*$")
HEDGE_AFTER = _pattern(
    rf"^[\s,，(（]*(?:{_any('is true|is|does|need|holds', '成立')}\s*)?"
    + _any(
        r"""not|\w+n['’]t|false|fails|may|unless|except|for (?:some|at least|one|most|almost|large)
        |for (?:even|odd|small|sufficiently)|or|if|when|only|sometimes|say|in most
        |usually|typically|mostly|often|on(?= ?$)|for (?:positive|negative|non\S+)""",
        "不一定|不成立|未必|除非|除外|对某|对于某|或|若|如果|在$",
    )
)
OPENING = _pattern(
    _any("if|when|whenever|for|for all|for every|for each", "若|如果|当|对于?(?:所有|任意|每个)?")
    + r"\s*$"
)
# A reason that begins so limits a step, where others only explain it.
QUALIFIES = _pattern(
    r"^[\s(（]*(?:\\[a-z]+\{)?[\s(（,]*"
    + _any(
        r"""if|only (?:if|when|for)|when|for (?:positive|negative|non\S+|even|odd|small|large)
        |for symmetric|assum\w+|provided|unless
        |except|otherwise|at(?= *[}\d]| the (?:min|max|opt|stat))\w*|set(?:ting)?(?! aside|.* apart)
        |(?:is )?(?:false|wrong)|not in general|mod|up to|approx\w*
        |for some|to first order|ignor\w+|neglect\w*|drop\w* const\w*""",
        "若|如果|当|仅当|假设|令|错|不成立|近似|忽略",
    )
)
SOLVING = _pattern(_any(r"solv\w+(?: [a-z]+)?(?: for)?|solutions?|roots?", "求解|解方程|解得|解出"))
SET_TO = _pattern(r"!|set|\\operatorname\{set\}|let|令")
AT = _pattern(_any("at|near|around|towards?|if|when|whenever", "在|若|当|如果") + r"\s*$")
OPENS_A_CASE = _pattern(_any(r"case|solv\w+|equation|satisf\w+", "情形|情况|求解|方程"))
HEREIN = _pattern(r"\s*(?:Here|Where|Provided|[\w ]{2,30}? (?:holds|is valid|is true|applies))\b")
_LISTED = r"\s*\$(?:(?:[\s,，、]|and|且)*\$)*"
_FOR = "for(?: all| every| any)?|if|when|whenever|provided|对任意|对所有"
# Sentences that state nothing but conditions. A `$` stands for each formula.
CONDITIONS_BEFORE = _pattern(
    rf"\s*(?:{_FOR}|substituting|当|若|如果){_LISTED}(?:[\s,:，：时则有都]|then|we have|we get)*"
)
CONDITIONS_AFTER = _pattern(rf"[\s,，]*(?:{_FOR}|where|其中){_LISTED}\s*")
NAMING = _pattern(
    _any(r"let|(?:re)?defin\w+|denot\w+|take|consider", "定义|记|考虑|令|设(?![计置备])")
)
OTHERWISE = _pattern(_any("otherwise|else(?:where)?|except", "否则|其[他它余]|除"))
DEFINED = _pattern(_any(r"(?:re)?defin\w+|denot\w+", "定义|记"))
AGREED = _pattern(
    _any(r"convention|we (?:set|put|write|use|adopt|agree)|equip\w*", "约定|规定|采用")
)
WHERE = _pattern(r"[\s,，。.]*(?:where|here|with|其中|这里|式中)")
OTHER_SUMS = _any(
    r"""boolean|modulo|modular arithmetic|mod \d+|finite field|galois|gf\(\d+\)|semiring|tropical
    |field (?:with|of) \S+ elements|characteristic (?:two|2)""",
    "布尔|逻辑代数|有限域|二元域|同余|取模",
)
# From such words on, + and = may not mean what they do for real numbers.
CONVENTION = _pattern(
    f"{OTHER_SUMS}|"
    + _any(
        r"""einstein (?:summation|notation)|summation convention|repeated ind\w+|floating.point
        |quaternions?|in (?:base \w+|binary|octal|hexadecimal)|abuse of notation
        |(?:integer|floor) division|overflows?|up to (?:an? )?(?:\w+ )?constants?""",
        "整数除法|溢出|求和约定|重复指标|浮点|[二八]进制|十六进制|四元数|相差一个常数",
    )
    + r"|\\mathbb\s*\{?[FZ]\}?_\{?[2-9pq]|\\[pb]?mod(?![a-z])"
)
# Right before a relation, these make it a clause that the sentence does not assert.
_UNASSERTED = _any(
    """if|iff|when|whenever|unless|until|whether|such that|(?:suppose|assume|provided)(?: that)?
    |as soon as|as long as|let|solve(?: the equation)?""",
    "若|如果|当|只要|一旦|直[到至]|设|令|使得|解方程|求解",
)
SUPPOSES = _pattern(rf"{_UNASSERTED}\s*$")
AWAITED = _pattern(
    rf"(?:{_UNASSERTED}|{_any('while|otherwise|(?:at|for|on) which', '否则')})[\s:：,，]*$"
)
EQUALITY = _pattern(_any("equality", "取等|(?<!不)等号成立"))
ENDS_IN_OR = _pattern(_any("or|or else", "或者?") + r"\s*$")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?](?:\s|$)|[。！？]")


class Sentence(NamedTuple):
    """The prose around a formula, without its mathematics."""

    before: str = ""
    after: str = ""
    lead: str = ""  # the end of `before`, since the formula before it
    earlier: str = ""  # all since the paragraph before its own began

    @property
    def text(self) -> str:
        return f"{self.before} {self.after}"

    @property
    def asserts(self) -> bool:
        return bool(ASSERTED.search(self.lead) or UNIVERSAL.search(self.text))

    @property
    def may_limit(self) -> bool:
        return any(cue.search(self.text) for cue in (CONDITIONAL, DENIED, DEMANDED, PROPERTY))


def last_sentence(prose: str) -> str:
    return _SENTENCE_END.split(prose)[-1]


def first_sentence(prose: str) -> str:
    return _SENTENCE_END.split(prose)[0]
