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
    "|normali[sz]|(?:sums?|up) to (?:one|1|unity)"
    "|概率|比例|凸组合|归一|独热|和(?:为|等于|是) ?[一1]",
    "positive": "positive|negative|same sign|than (?:zero|0)|price|length|radius|distance|deviation"
    "|正[数的实]|[为非][正负]|负[数的实]|[同异]号|[大小]于 ?[零0]|长度|半径|距离|标准差",
    "ordered": "larger|greater|bigger|smaller|less|exceed|sorted|ordered|in order|generality|wlog"
    "|otherwise|at (?:least|most)|较[大小]|[大小]于|不超过|不妨|排序|否则",
    "binary": r"binary|indicator|one-hot|bernoulli|mask|bits?\b|zero or one|二值|指示|独热",
    "signs": "label|spin|rademacher|plus or minus|标签|标记",
    "independent": r"independ|uncorrel|i\.?i\.?d|separate|unrelated|独立|不相关",
}
TRAITS = {
    key: re.compile(rf"(?<![a-z])(?:non-?|semi-?)?(?:{words})[a-z]*", re.IGNORECASE)
    for key, words in _WORDS.items()
}
