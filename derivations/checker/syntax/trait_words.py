"""Words that may give a name a trait. A test follows them up, so they can be generous."""

import re

_WORDS = {
    "symmetric": "symmetr|hermit|adjoint|own transpose|covariance|hessian|gram|laplacian|kernel"
    "|definite|对称|协方差|正定|[海黑][森塞]",
    "skew": "skew|anti-?symm|反对称",
    "definite": "definite|covariance|正定|协方差",
    "orthogonal": "orthogon|orthonorm|perpendic|right angle|unitary|rotat|reflect|permutation"
    "|isometr|whiten|正交|垂直|旋转|反射|置换|白化",
    "diagonal": "diagonal|commut|isotrop|对角|可交换",
    "triangular": "triangular|cholesky|三角[矩阵]",
    "idempotent": "idempot|project|hat matri|幂等|投影",
    "inverse": "inverse|reciprocal|undo|逆|倒数",
    "unit": r"unit\b|normali[sz]|(?:length|norm) (?:is |of )?(?:one|1)|direction|sphere|circle"
    "|单位|归一|方向",
    "centred": r"cent(?:e?r|ring)|standardi[sz]|de-?mean|zero[- ]mean|means? (?:\w+ ){0,3}(?:zero|0"
    r"|subtracted|removed)|(?:subtract|remov)\w* (?:\w+ )?mean|(?:sums?|up) to (?:zero|0)"
    "|中心化|标准化|去均值|零均值|(?:均值|和|期望)[都均]?(?:为|等于|是) ?[零0]",
    "shares": r"probabilit|proportion|fractions? of|simplex|convex comb|stochastic|one-hot|mixing"
    "|chance|complement|shares? of|normali[sz]|(?:sums?|up) to (?:one|1|unity)"
    "|概率|比例|凸组合|归一|独热|和(?:为|等于|是) ?[一1]",
    "positive": "positive|negative|same sign|than (?:zero|0)|price|length|radius|distance|deviation"
    "|正[数的实]|[为非][正负]|负[数的实]|[同异]号|[大小]于 ?[零0]|长度|半径|距离|标准差",
    "ordered": "sorted|ordered|in order|generality|wlog|不妨|排序",
    "binary": r"binary|indicator|one-hot|bernoulli|mask|bits?\b|zero or one|二值|指示|独热",
    "signs": "label|spin|rademacher|plus or minus|标签|标记",
    "independent": r"independ|uncorrel|i\.?i\.?d|separate|unrelated|独立|不相关",
}
_COMPARING = (
    "larger|greater|bigger|smaller|less|exceed|otherwise|at (?:least|most)|more than"
    "|较[大小]|[大小高低]于|超过|至[多少]|否则"
)
# Any page has some of these, so they count only near a step.
_EVERYDAY_WORDS = {
    "ordered": _COMPARING,
    "confined": f"{_COMPARING}|small|large|tiny|enough|sufficiently|below|above|beyond|within|under"
    "|between|close to|near|range|足够|充分|很[大小]|之间|以[内上下]|附近|范围",
    "equal": r"same|equal(?:ly)?\b|balanced|identical|common|shared?|tied?\b|coincide|uniform|alike"
    "|as many|(?:is|are|be) square|square (?:matri|case|system)"
    "|方阵|相[同等]|同[一样]|均衡|等权|共[用享]",
    "zero": r"zero|vanish|without|no\b|off\b|absent|origin\b|ignor|[为是取]零|没有|不[含带计]|原点",
    "one": r"(?:is|to|be|equals?) (?:one|1)\b|unity|unit\b|standard (?:norm|gauss)|undiscounted"
    "|标准正态|[为是取] ?1",
    "half": "half|fair|midpoint|equally likely|一半|均匀|中点",
    "few": r"plan(?:e|ar)|(?:one|two|three|[123])[- ]?(?:d\b|dim|by|var|class|feat|point|sampl)"
    "|single|scalar case|(?:uni|bi)variate|[一二三两][维阶类]|[三两]个|平面",
    "rows": r"(?:is|are|as|into) (?:a )?rows?\b(?! of)|row vector|行向量",
    "parity": r"even\b|odd\b|[奇偶]数",
}
TRAITS, EVERYDAY_TRAITS = (
    {
        key: re.compile(rf"(?<![a-z])(?:non-?|semi-?)?(?:{words})[a-z]*", re.IGNORECASE)
        for key, words in table.items()
    }
    for table in (_WORDS, _EVERYDAY_WORDS)
)
