"""The many ways to type one thing."""

import unicodedata


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, row in rows.items() for spelling in row.split()}


GREEK = commands("""alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa
    lambda mu nu xi omicron pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega""")
LETTERS = GREEK | commands("ell hbar")
SIGNS = commands("sum prod int partial nabla infty top dots")

_GREEK_CHARACTERS = {
    unicodedata.lookup(
        f"GREEK {'CAPITAL' if name[1].isupper() else 'SMALL'} LETTER "
        + name[1:].upper().replace("LAMBDA", "LAMDA")
    ): name
    for name in GREEK
    if not name.startswith(r"\var")
}

# One spelling for each meaning; the keys of the rows are those that the other tables use.
SYNONYMS = _GREEK_CHARACTERS | _table(
    {
        "-": "− – — ‐ ‑",
        ",": "、",
        ".": "。",
        "'": r"′ ’ \prime",
        "*": r"∗ \ast \star",
        "/": r"÷ \div ∕ ⁄",
        ":": r"\colon ∶",
        "|": r"\vert",
        "[": r"\lbrack 【",
        "]": r"\rbrack 】",
        "<": r"\lt",
        ">": r"\gt",
        "=": r"\equiv ≡",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq ≔ ≜",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\|": r"\Vert ‖ ∥ \parallel",
        r"\\": r"\cr \newline",
        r"\mid": "∣",
        r"\le": r"\leq \leqslant \leqq ≤ ⩽",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾",
        r"\ne": r"\neq ≠",
        r"\in": r"∈ \isin",
        r"\succ": "≻",
        r"\succeq": r"⪰ \succcurlyeq",
        r"\preceq": r"⪯ \preccurlyeq",
        r"\approx": r"≈ \simeq \cong \approxeq",
        r"\sim": "∼",
        r"\propto": "∝",
        r"\to": r"\rightarrow \longrightarrow →",
        r"\leftarrow": r"\gets \longleftarrow ←",
        r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
        r"\impliedby": r"\Leftarrow \Longleftarrow ⇐",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        r"\land": r"\wedge ∧",
        r"\lor": r"\vee ∨",
        r"\forall": "∀",
        r"\cdot": r"· ⋅ ∙ • \cdotp \bullet \centerdot",
        r"\times": "×",
        r"\odot": r"⊙ \circ ∘",
        r"\dots": r"\ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm … ⋯",
        r"\frac": r"\dfrac \tfrac \cfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": "∫",
        r"\sqrt": "√",
        r"\partial": "∂",
        r"\nabla": r"∇ \bigtriangledown \triangledown ▽",
        r"\infty": r"∞ \infin",
        r"\top": r"⊤ \intercal",
        r"\langle": "⟨ 〈",
        r"\rangle": "⟩ 〉",
        r"\ell": "ℓ",
        r"\epsilon": "ϵ",
        r"\varepsilon": "ε",
        r"\phi": "ϕ",
        r"\varphi": "φ",
        r"\Delta": r"∆ \varDelta",
        r"\quad": r"\qquad",
        r"\mathbf": r"\boldsymbol \bm \pmb \bold \textbf \mathbfit",
        r"\mathrm": r"\mathit \mathsf \mathtt \mathnormal \operatorname \mathop",
        r"\mathbb": r"\Bbb \mathbbm \mathds",
        r"\mathcal": r"\mathscr",
        r"\text": r"\textrm \textit \textsf \texttt \textnormal \textup \mbox \hbox",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline",
        r"\vec": r"\overrightarrow",
        r"\newcommand": r"\renewcommand \providecommand",
    }
)

FONTS = commands("mathbf mathrm mathbb mathcal mathfrak")
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal"} | dict.fromkeys(
    commands("rm it sf tt"), r"\mathrm"
)
ACCENTS = commands("hat tilde bar vec dot ddot check breve underline")
COMBINING_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u20d7": r"\vec"}
NUMBER_SETS = _table(
    {r"\mathbb{R}": r"\R \Reals \reals \Re", r"\mathbb{N}": r"\N", r"\mathbb{Z}": r"\Z"}
)

INVISIBLE = {"~", "\\ ", "\\\n", "\\"} | commands("""
    , ; : ! > enspace thinspace medspace thickspace negthinspace space nobreak allowbreak limits
    nolimits displaystyle textstyle scriptstyle nonumber notag strut mathstrut hline middle big Big
    bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm tiny small
    normalsize large Large LARGE huge Huge boldmath""")
# Commands whose first argument is not mathematics. What follows it is read as usual.
DROP_ARGUMENT = commands("color textcolor hspace vspace phantom hphantom vphantom require class")
WRAPPERS = commands("boxed underbrace overbrace cancel bcancel smash mathrel mathbin mathord bbox")
STACKED = commands("overset underset stackrel")

RELATIONS = {"=", "<", ">", ":="} | commands("le ge ne in succ succeq prec preceq leftarrow")
LOOSE_RELATIONS = commands("approx sim propto to mapsto ll gg subset subseteq notin perp")
TOKEN_KINDS = (
    dict.fromkeys(RELATIONS | LOOSE_RELATIONS, "RELATION")
    | dict.fromkeys(LETTERS | SIGNS, "NAME")
    | _table(
        {
            "SIGN": "+ -",
            "TIMES": r"\cdot \times * / \odot \oslash",
            "ARROW": r"\implies \impliedby \iff",
            "AND": r"\land",
            "OR": r"\lor",
            "FORALL": r"\forall",
            "SEPARATOR": r", ; : \mid",
            "OPEN": r"( [ \{ \langle \lvert \lVert",
            "CLOSE": r") ] \} \rangle \rvert \rVert",
            "BAR": r"| \|",
            "PRIME": "'",
            "BANG": "!",
            "STOP": ".",
            "CELL": "&",
            "ROW": r"\\",
            "GAP": r"\quad",
            "PROSE": r"\therefore \checkmark \blacksquare \square \qed",
        }
    )
)

# Words in `\text` that mean something. Each is given as the kind and text of its token.
KEYWORDS = {
    word: token
    for token, words in {
        ("AND", r"\land"): "and|且|并且|和",
        ("OR", r"\lor"): "or|或|或者",
        ("IF", "if"): "if|when|where|with|whenever|若|如果|当|其中",
        ("FORALL", r"\forall"): "for|for all|for every|for each|for any|对所有|对任意|对一切",
        ("NAME", "otherwise"): "otherwise|else|其他|其它|否则|其余|其他情况|其他情形",
    }.items()
    for word in words.split("|")
}

# The functions of one number that have a node of their own, with or without a backslash.
PRIMITIVES = ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "arctan", "sign")
_OPERATORS = " ".join(PRIMITIVES) + " ln det max min lim arg argmax argmin tr Tr diag sgn"
FUNCTION_COMMANDS = commands(f"{_OPERATORS} lg sup inf")
# Runs of letters that are read as one word even without a backslash, the longest first.
BARE_WORDS = sorted(
    f"{_OPERATORS} softplus softmax sigmoid logit trace relu ReLU".split(), key=len, reverse=True
)

LAYOUTS = frozenset(
    [
        "aligned",
        "align",
        "alignat",
        "alignedat",
        "flalign",
        "equation",
        "split",
        "gather",
        "gathered",
        "eqnarray",
        "multline",
        "displaymath",
    ]
)
# The brackets that each environment draws around its cells.
GRIDS = {
    "matrix": "",
    "smallmatrix": "",
    "array": "",
    "pmatrix": "",
    "bmatrix": "",
    "Bmatrix": "",
    "vmatrix": "|",
    "cases": "{",
    "dcases": "{",
}


def word_name(word: str) -> str:
    return rf"\operatorname{{{word}}}"


def word_of(name: str) -> str:
    """`log` for the name of that word, and nothing for a letter."""
    prefix = r"\operatorname{"
    return name[len(prefix) : -1] if name.startswith(prefix) else ""


def in_font(font: str, name: str) -> str:
    """One spelling for a letter in a font, with its accents outermost."""
    accent, _, inner = name.partition("{")
    if accent in ACCENTS:
        return f"{accent}{{{in_font(font, inner[:-1])}}}"
    if font == r"\mathrm" or inner or name in SIGNS:
        return name
    return (
        rf"\boldsymbol{{{name}}}" if font == r"\mathbf" and name in LETTERS else f"{font}{{{name}}}"
    )
