"""The many ways to type one thing."""

from derivations.checker.tree.characters import CHARACTERS, GREEK_CHARACTERS
from derivations.checker.tree.functions import BY_BRACKETS, BY_WORD


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, row in rows.items() for spelling in row.split()}


GREEK = commands("vartheta varpi varrho varsigma").union(GREEK_CHARACTERS)
LETTERS = GREEK | commands("ell hbar")
SIGNS = commands("sum prod int partial nabla infty top dots")

# One spelling for each meaning; the keys of the rows are those that the other tables use.
SYNONYMS = {character: command for command, character in CHARACTERS.items()} | _table(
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
        r"\|": r"\Vert ∥ \parallel",
        r"\\": r"\cr \newline",
        r"\le": r"\leq \leqslant \leqq ⩽",
        r"\ge": r"\geq \geqslant \geqq ⩾",
        r"\ne": r"\neq",
        r"\in": r"\isin",
        r"\succeq": r"\succcurlyeq",
        r"\preceq": r"\preccurlyeq",
        r"\approx": r"\simeq \cong \approxeq",
        r"\to": r"\rightarrow \longrightarrow",
        r"\leftarrow": r"\gets \longleftarrow",
        r"\implies": r"\Rightarrow \Longrightarrow ⟹",
        r"\impliedby": r"\Leftarrow \Longleftarrow",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⟺",
        r"\land": r"\wedge",
        r"\lor": r"\vee",
        r"\neg": r"\lnot",
        r"\cdot": r"⋅ ∙ • \cdotp \bullet \centerdot",
        r"\setminus": r"\backslash \smallsetminus ∖",
        "°": r"\degree",
        r"\dots": r"\ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm ⋯",
        r"\frac": r"\dfrac \tfrac \cfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\nabla": r"\bigtriangledown \triangledown ▽",
        r"\infty": r"\infin",
        r"\top": r"\intercal",
        r"\langle": "〈",
        r"\rangle": "〉",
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
NUMBER_SETS = _table(
    {r"\mathbb{R}": r"\R \Reals \reals \Re", r"\mathbb{N}": r"\N", r"\mathbb{Z}": r"\Z"}
)

SPACES = {"~", "\\ ", "\\\n", "\\"} | commands(
    ", ; : > enspace thinspace medspace thickspace space"
)
INVISIBLE = SPACES | commands("""! negthinspace nobreak allowbreak limits
    nolimits displaystyle textstyle scriptstyle nonumber notag strut mathstrut hline middle big Big
    bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm tiny small
    normalsize large Large LARGE huge Huge boldmath""")
# Commands whose first argument is not mathematics. What follows it is read as usual.
DROP_ARGUMENT = commands("color textcolor hspace vspace phantom hphantom vphantom require class")
SPANNING = commands("boxed underbrace overbrace cancel bcancel")
WRAPPERS = SPANNING | commands("smash mathrel mathbin mathord bbox")
STACKED = commands("overset underset stackrel")

NAMES_ITS_LEFT = commands("eqqcolon eqcolon") | {"≕"}
RELATIONS = {"=", "<", ">", ":="} | commands(
    "le ge ne in succ succeq prec preceq leftarrow notin perp"
)
LOOSE_RELATIONS = commands("approx sim propto to mapsto ll gg subset subseteq")
TOKEN_KINDS = (
    dict.fromkeys(RELATIONS | LOOSE_RELATIONS, "RELATION")
    | {opener: "OPEN" for opener, _ in BY_BRACKETS}
    | {closer: "CLOSE" for _, closer in BY_BRACKETS}
    | dict.fromkeys(LETTERS | SIGNS, "NAME")
    | _table(
        {
            "SIGN": r"+ - \pm \mp \setminus",
            "TIMES": r"\cdot \times * / \odot \circ \oslash",
            "ARROW": r"\implies \impliedby \iff",
            "AND": r"\land",
            "OR": r"\lor",
            "FORALL": r"\forall",
            "SEPARATOR": r", ; : \mid",
            "OPEN": r"( [ \{ \langle \lVert",
            "CLOSE": r") ] \} \rangle \rVert",
            "BAR": r"| \|",
            "PRIME": "'",
            "BANG": r"! \% °",
            "STOP": ".",
            "CELL": "&",
            "ROW": r"\\",
            "GAP": r"\quad",
            "PROSE": r"\checkmark \blacksquare \square \qed",
        }
    )
)

_OPERATORS = (
    " ".join(sorted(BY_WORD.keys() - {"abs"})) + " det max min lim arg argmax argmin tr Tr diag"
)
FUNCTION_COMMANDS = commands(f"{_OPERATORS} Pr lg sup inf cot sec csc coth arcsin arccos")
# Letters for a spread, which is positive even where a page introduces only its square.
DEVIATIONS = frozenset({"s", r"\sigma", r"\tau"})
# Letters that stand for constants, unless the page says otherwise.
CONSTANT_LETTERS = commands("alpha beta lambda").union("abckC")
BIG_O = ("O", r"\mathcal{O}")
COUNTING_LETTERS = frozenset("ijklmnN")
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


def plain(letter: str) -> str:
    """Without its font and accents."""
    return letter.rstrip("}").rpartition("{")[2]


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
