"""The Unicode character for each LaTeX command that has one, for pages and for terminals."""

import re
import unicodedata

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
    sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi
    Omega"""
GREEK_CHARACTERS = {
    "\\" + name: unicodedata.lookup(
        f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER "
        + name.upper().replace("LAMBDA", "LAMDA")
    )
    for name in _GREEK.split()
} | {r"\epsilon": "ϵ", r"\varepsilon": "ε", r"\phi": "ϕ", r"\varphi": "φ"}
_SIGNS = """‖| ∣mid ≤le ≥ge ≠ne ∈in ≻succ ⪰succeq ⪯preceq ≈approx ∼sim ∝propto →to ←leftarrow
    ⇒implies ⇐impliedby ⇔iff ∧land ∨lor ∀forall ·cdot ×times ⊙odot ∘circ …dots ∑sum ∏prod ∫int
    √sqrt ∂partial ∇nabla ∞infty ⊤top ⟨langle ⟩rangle ℓell ±pm ∓mp
    ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil"""
CHARACTERS = GREEK_CHARACTERS | {"\\" + each[1:]: each[0] for each in _SIGNS.split()}
COMBINING_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u20d7": r"\vec"}

_SHOWN = CHARACTERS | {r"\top": "T", r"\mid": "|", r"\epsilon": "ε", r"\land": "and", r"\lor": "or"}
_SHOWN |= {r"\left": "", r"\right": "", r"\arg": "arg "}
_ACCENTS = {command: mark for mark, command in COMBINING_ACCENTS.items()}


def plain(latex: str) -> str:
    """LaTeX as a terminal can show it."""
    text = latex.replace(r"\left. ", "").replace(r"\{", "⦃").replace(r"\}", "⦄").replace(r"\,", "")
    text = re.sub(
        r"\\[A-Za-z]+(?![A-Za-z{])|\\\|", lambda m: _SHOWN.get(m.group(), m.group()[1:]), text
    )
    innermost = re.compile(r"(\\[A-Za-z]+|[_^])?\{([^{}]*)\}")
    while (changed := innermost.sub(_unbraced, text)) != text:
        text = changed
    return re.sub(" +", " ", text).replace("⦃", "{").replace("⦄", "}")


def _unbraced(match: re.Match[str]) -> str:
    command, content = match.groups("")
    if command in ("_", "^"):
        is_closed = len(content) == 1 or re.fullmatch(r"\d+|[(\[][^()\[\]]*[)\]]", content)
        return command + (content if is_closed else f"({content})")
    if command in _ACCENTS:
        return content + _ACCENTS[command]
    if command in (r"\sqrt", r"\frac", r"\binom", ""):
        return f"{command[1:]}({content})"
    return content
