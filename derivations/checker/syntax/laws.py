"""How p(x, z) and its kin are written, and what a whole page shows of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from derivations.checker.syntax.chains import Chain
from derivations.checker.syntax.grammar import Syntax, parse
from derivations.checker.syntax.runs import Tokens, relations, sides
from derivations.checker.syntax.sayings import only_says_random
from derivations.checker.syntax.spellings import word_of
from derivations.checker.syntax.tokens import CHANCE, Token, top_level
from derivations.checker.tree.densities import BY_WORD
from derivations.checker.tree.errors import Unreadable, unsupported

MEANS = (r"\mathbb{E}", "E", r"\mathbf{E}")
EVERY = "*"  # stands for all variables
_USUAL = {"p", "q", "Q", r"\pi", *CHANCE}
_FONT = re.compile(r"\\(?:mathbf|boldsymbol|mathcal|vec)\{([^{}]*)\}")
_NOUN = r"densit(?:y|ies)|distributions?|laws?|pmfs?|pdfs?|mass functions?|密度|分布|分布律"
_PLAIN_WORDS = re.compile(
    rf"""(?:{_NOUN}|let|be|is|are|an?|the|two|any|both|arbitrary|strictly|positive|joint|conditional
    |marginal|variational|probability|discrete|continuous|finite|functions?|sets?|same|in|on|over|of
    |given|and|设|令|是|为|一个|两个|任意|正的?|联合|条件|边缘|变分|概率|离散|连续|函数|的|都|均|和|与|[\s,，.。:：])*""",
    re.X | re.I,
)
_OF_CHANCE = re.compile(r"probabilit|distribution|densit|entropy|概率|分布|密度|熵", re.I)
_DENSITY = re.compile(r"densit|pdf|continuous|密度|连续", re.I)
_STRUCTURE = re.compile(
    r"independen|i\.?i\.?d|markov|na[iï]ve|factori[sz]|mean.field|graphical|depends? only"
    r"|only depends?|assum|suppos|假[设定]|独立|马尔[可科]夫|朴素|平均场|图模型|只依赖",
    re.I,
)
_PARTITION = re.compile(r"partition|exhaustive|划分|完备|分割", re.I)
_PARTICULAR = re.compile(
    r"uniform|flat|determinis|disjoint|exclusive|binary|equally|tight|optim(?:al|um)"
    r"|function of|subset|unnormali"
    r"|均匀|确定性|互斥|不相容|二值|等可能|最优|取等|的函数|未归一",
    re.I,
)


class Signature(NamedTuple):
    """What stands in the brackets of p(x, y | z; θ)."""

    targets: tuple[Syntax, ...]
    given: tuple[Syntax, ...] = ()
    parameters: tuple[Syntax, ...] = ()

    @property
    def is_open(self) -> bool:
        return [each.text for each in self.targets] == [r"\cdot"]


@dataclass(frozen=True)
class Usage:
    """A letter is a law only where the page gives it no other meaning."""

    letters: frozenset[str] = frozenset()
    terms: tuple[tuple[Syntax, Signature], ...] = ()  # each head, with its arguments
    variables: frozenset[str] = frozenset()  # by `variable_of`
    values: frozenset[str] = frozenset()  # the k of p(z = k)
    continuous: frozenset[str] = frozenset()
    discrete: frozenset[str] = frozenset()  # the stems that it sums over, or calls so
    modelled: frozenset[str] = frozenset()  # laws of which it says more than the checker reads
    may_factorise: bool = False  # it speaks of independence, or states no assumption at all
    is_informal: bool = False  # it has no givens
    has_measures: bool = False  # H, I or KL
    in_bits: bool = False
    positive: frozenset[str] = frozenset()  # the laws that a given calls so
    compared: frozenset[str] = frozenset()  # the variables of whose joint laws it takes a KL
    has_partition: bool = False  # it says that some events are one

    @property
    def is_used(self) -> bool:
        return bool(self.letters or self.has_measures)

    def takes_arguments(self, head: Syntax) -> bool:
        is_mean = head.name in MEANS and head.script("sub") is not None
        is_letter = head.name in self.letters and head.text != r"\pi"
        return self.is_used and (is_letter or is_mean)


def law_of(letter: str) -> str:
    r"""P, p and \Pr are one law."""
    return "p" if letter in CHANCE else "q" if letter == "Q" else letter


def variable_of(name: Syntax) -> str:
    """X, x, x' and x^{(i)} speak of one variable, and x_1 of another."""
    under = name.script("sub")
    return stem_of(name.name) + (f"_{{{under}}}" if under else "")


def stem_of(letter: str) -> str:
    return _FONT.sub(r"\1", letter).lower()


def is_capital(name: Syntax) -> bool:
    return _FONT.sub(r"\1", name.name).lstrip("\\")[:1].isupper()


def signature_of(inside: Syntax) -> Signature:
    parts = inside.listed("items")
    groups: list[list[Syntax]] = [[parts[0]], [], []]
    at = 0
    for separator, item in zip(parts[1::2], parts[2::2], strict=True):
        place = {",": at, r"\mid": 1, ";": 2}.get(separator.text, -1)
        if place < at or (place == at == 1 and separator.text != ","):
            raise unsupported("a law is written as p(x, y | z; θ)", separator.start)
        groups[at := place].append(item)
    return Signature(*map(tuple, groups))


def names_in(argument: Syntax) -> Iterator[Syntax]:
    """The variables of an argument: the X of X = x, and each event of A ∩ B."""
    if argument.name:
        yield argument
    elif argument.kind == "relation" and argument.parts[1].text == "=":
        yield from names_in(argument.parts[0])
    elif argument.kind in ("product", "group", "both", "either", "sum", "items"):
        for part in argument.parts:
            yield from names_in(part)
    elif argument.base.kind == "group":
        yield from names_in(argument.base)


def measure_of(row: Sequence[Syntax]) -> tuple[str, int]:
    """Which of H, I and KL opens a row, if any, and how many factors spell it."""
    words = [re.sub(r"\\[a-z]+|[{}]", "", each.name) for each in row[:2]]
    under = re.sub(r"\\[a-z]+|[{}\s]", "", str(row[0].script("sub") or ""))
    if words == ["K", "L"]:
        return "KL", 2
    if words[0].upper() == "KL" or (words[0] == "D" and under.upper() in ("KL", "")):
        return "KL", 1
    return {"H": "H", "I": "I", "MI": "I"}.get(words[0], ""), 1


def _calls(tokens: Tokens) -> Iterator[tuple[Syntax, Syntax]]:
    """Each name that a bracket follows, with its scripts, and that bracket."""
    for at, token in enumerate(tokens):
        if token.kind != "NAME" or tokens[at + 1 : at + 2] == []:
            continue
        if tokens[at + 1].kind not in ("OPEN", "SUB", "SUP", "PRIME"):
            continue
        rest = tokens[at:]
        for place in top_level(rest)[1:]:
            if rest[place].kind == "CLOSE":
                with suppress(Unreadable, ValueError):
                    head, group = parse(rest[: place + 1]).listed("product")
                    yield head, group
            if rest[place].kind not in ("SUB", "SUP", "LBRACE", "RBRACE", "PRIME", "OPEN"):
                break


def _spelled(tokens: Tokens) -> str:
    return " ".join(word_of(token.text) or token.text for token in tokens) + " "


def _ranged_over(tokens: Tokens) -> tuple[set[str], set[str]]:
    """The stems that are summed without a range, and those that are integrated."""
    text = _spelled(tokens)
    unranged = re.findall(r"\\sum _ \{ ([^=<>]*?) \} (?![\^}])", text)
    summed = {stem_of(name) for under in unranged for name in under.split()}
    integrated = re.findall(r"(?<= d )\S+", text) if r"\int" in text else []
    return summed, set(map(stem_of, integrated))


def _is_words(token: Token) -> bool:
    return token.kind in ("PROSE", "AND") or bool(word_of(token.text))


def _described(chain: Chain) -> tuple[set[str], str]:
    """The letters that a given calls laws, and its words."""
    formula, tokens = chain.formula, [*chain.tokens, *(k for s in chain.remarks for k in s.tokens)]
    inner = " ".join(word_of(k.text) or k.text for k in tokens if _is_words(k))
    before, after = (
        re.split("[.。;；]", formula.lead_in)[-1],
        re.split("[.。;；]", formula.lead_out)[0],
    )
    said = inner if re.search(_NOUN, inner) else f"{before} {after}"
    if chain.links or not re.search(_NOUN, said):
        return set(), ""
    first = next((at for at, each in enumerate(tokens) if _is_words(each)), len(tokens))
    outer = [tokens[at] for at in top_level(tokens[:first]) if tokens[at].kind == "NAME"]
    is_called = formula.is_given and any(each.kind == "OPEN" for each in tokens[:first])
    is_sure = is_called and _PLAIN_WORDS.fullmatch(said)
    return {each.text for each in outer if each.text in _USUAL - {r"\pi"} or is_sure}, said


def _shown_to_be_laws(chain: Chain, calls: Sequence[tuple[Syntax, Syntax]]) -> set[str]:
    """The letters that this formula uses as only a law is used."""
    text, summed = _spelled(chain.tokens), _ranged_over(chain.tokens)[0]
    found = set(re.findall(r"(?:\\sim|(?:\\mathbb\{E\}|E) _ \{) ([pqPQ]) ", text))
    for head, group in calls:
        inner, parts = group.parts[0], group.parts[0].listed("items")
        if _is_measure(head, group):
            found |= {part.listed("product")[0].name for part in parts[::2]} & _USUAL
        elif head.name in _USUAL:
            is_usual = head.name not in ("Q", r"\pi") or (head.name == "Q" and "log " in text)
            is_summed = summed & set(map(stem_of, inner.letters())) and is_usual
            has_events = {r"\cap", r"\cup", r"\neg"} & set(inner.letters())
            is_chance = head.name in CHANCE - {"P"} or has_events
            is_logged = f"log {head.name} " in text and head.name != r"\pi"
            if is_summed or is_chance or is_logged or any(p.text == r"\mid" for p in parts):
                found.add(head.name)
    return found


def _given_a_meaning(chain: Chain) -> set[str]:
    """The names that a given declares, or defines."""
    signs, left = relations(chain.tokens), sides(chain.tokens)[0] if chain.tokens else []
    names = [left[at].text for at in top_level(left) if left[at].kind == "NAME"]
    is_plain = all(token.kind != "OPEN" for token in left) and signs[:1] != [r"\sim"]
    return (
        set(names) if chain.formula.is_given and signs and (is_plain or signs[0] == ":=") else set()
    )


def _is_measure(head: Syntax, group: Syntax) -> bool:
    """As H(X), I(X; Y) and KL(p | q) are, unlike a matrix H(x) or D(p)."""
    kind, parts = measure_of([head])[0], group.parts[0].listed("items")
    items, separators = parts[::2], [each.text for each in parts[1::2]]
    if kind == "KL" or stem_of(head.name) in ("l", r"\mathbb{l}"):
        return separators == [r"\mid"] or (kind == "KL" and head.text != "D" and bool(separators))
    heads = [each.listed("product")[0].name for each in items]
    are_laws = all(name in _USUAL or (word_of(name).lower() or name) in BY_WORD for name in heads)
    are_variables = all(each.name for each in items)
    if kind == "H":
        return are_laws or (
            are_variables and (all(map(is_capital, items)) or r"\mid" in separators)
        )
    is_listed = ";" in separators or (group.text == "[ ]" and separators == [","])
    return kind == "I" and are_variables and is_listed


def usage_of(chains: Sequence[Chain]) -> Usage:
    heads = _USUAL | {
        "f",
        "H",
        "I",
        r"\mathbb{H}",
        r"\mathcal{H}",
        r"\mathbb{I}",
        "L",
        r"\mathbb{L}",
    }
    described = [(chain, *_described(chain)) for chain in chains]
    declared = {letter for _, letters, _ in described for letter in letters}
    calls = {
        chain: list(_calls(chain.tokens))
        for chain in chains
        if any(k.text in heads | declared or "KL" in k.text.upper() for k in chain.tokens)
        or any(k.text == r"\|" for k in chain.tokens)
    }
    every = [call for found in calls.values() for call in found]
    prose = " ".join(f"{c.formula.before} {c.formula.after} {_words_in(c)}" for c in chains)
    letters = declared.union(*(_shown_to_be_laws(*each) for each in calls.items()))
    arities = {(h.name, len(g.parts[0].listed("items"))) for h, g in every if g.text == "( )"}
    letters |= {a for a in ("p", "P") if sum(name == a for name, _ in arities) > 1}
    is_drawn = any(c.formula.is_given and relations(c.tokens) == [r"\sim"] for c in chains)
    if letters or is_drawn or _OF_CHANCE.search(prose):
        letters |= {head.name for head, _ in every} & {"p", "P", "q"}
    owned = {name for chain in chains for name in _given_a_meaning(chain)}
    measures = [
        group for head, group in every if _is_measure(head, group) and str(head) not in owned
    ]
    of_f = [str(head.script("sub") or "") for head, _ in every if head.name == "f"]
    has_densities = all(each[:1].isupper() for each in of_f) and any(each[1:] for each in of_f)
    letters |= {"f"} if has_densities else set()  # as f_{X | Y}
    if not (letters - owned or measures):
        return Usage()
    terms = []
    drawn = [
        pair for chain in calls for pair in re.findall(r"(\S+) \\sim (\S+)", _spelled(chain.tokens))
    ]
    for head, group in (call for call in every if call[0].name in letters):
        with suppress(Unreadable):
            signature = signature_of(group.parts[0])
            names = {Syntax("name", name) for name, law in drawn if law == head.name}
            is_told = signature.is_open and len(names) == 1
            terms.append((head, signature._replace(targets=tuple(names)) if is_told else signature))
    arguments = [each for _, (targets, given, _) in terms for each in (*targets, *given)]
    arguments += [item for g in measures for item in g.parts[0].listed("items")[::2]]
    arguments = [each for each in arguments if each.listed("product")[0].name not in letters]
    variables = frozenset(variable_of(name) for each in arguments for name in names_in(each))
    is_informal = not any(chain.formula.is_given for chain in chains)
    return Usage(
        frozenset(letters),
        tuple(terms),
        variables,
        frozenset(each.parts[2].name for each in arguments if each.kind == "relation") - {""},
        _continuous(calls, described).union([EVERY] * has_densities),
        frozenset[str]().union(
            *(_ranged_over(chain.tokens)[0] for chain in calls),
            [EVERY] * bool(re.search("discrete|mass function|离散", prose)),
        ),
        _modelled(calls, described, letters, variables, prose),
        is_informal or bool(_STRUCTURE.search(_prose_outside_givens(chains))),
        is_informal,
        any(_is_measure(*call) for call in every),
        any("log _ { 2 }" in _spelled(chain.tokens) for chain in chains),
        frozenset(
            law_of(n) for _, ns, said in described for n in ns if re.search("positive|正", said)
        ),
        frozenset(variable_of(name) for group in measures for name in _joint_names(group)),
        bool(_PARTITION.search(prose)),
    )


def _joint_names(measured: Syntax) -> Sequence[Syntax]:
    row = measured.parts[0].listed("items")[0].listed("product")
    parts = row[1].parts[0].listed("items") if row[1:] and row[1].kind == "group" else ()
    return parts[::2] if parts[1:] and all(each.text == "," for each in parts[1::2]) else ()


def _words_in(chain: Chain) -> str:
    tokens = [*chain.tokens, *(token for side in chain.remarks for token in side.tokens)]
    return _spelled([token for token in tokens if _is_words(token)])


def _prose_outside_givens(chains: Sequence[Chain]) -> str:
    """And within those that state no relation, and so are not applied."""
    loose = (chain for chain in chains if not (chain.formula.is_given and chain.links))
    return " ".join(f"{c.formula.before} {c.formula.after} {_words_in(c)}" for c in loose)


Calls = dict[Chain, list[tuple[Syntax, Syntax]]]
Described = Sequence[tuple[Chain, set[str], str]]


def _continuous(calls: Calls, described: Described) -> frozenset[str]:
    """The stems that are integrated, or whose law is called a density."""
    found = {stem for chain in calls for stem in _ranged_over(chain.tokens)[1]}
    for chain, letters, said in described:
        around = f"{chain.formula.lead_in} {_words_in(chain)} {chain.formula.lead_out}"
        found |= {EVERY} if re.search("continuous random|连续型?随机", around) else set()
        if letters and _DENSITY.search(said):
            groups = [group for _, group in _calls(chain.tokens)]
            found |= {stem_of(name) for g in groups for name in g.letters()} or {EVERY}
    return frozenset(found)


def _modelled(
    calls: Calls, described: Described, letters: set[str], variables: frozenset[str], prose: str
) -> frozenset[str]:
    if _PARTICULAR.search(prose):
        return frozenset(map(law_of, {"p", *letters}))
    found = {
        letter
        for chain, named, said in described
        for letter in named
        if chain.formula.is_given and not _PLAIN_WORDS.fullmatch(said)
    }
    stated = {
        c.tokens[0].text for c in calls if c.formula.is_given and relations(c.tokens) == ["="]
    }
    for chain, _, _ in described:
        signs = relations(chain.tokens)
        if not signs:
            continue
        if only_says_random(chain.tokens):
            continue
        left, right = sides(chain.tokens)[:2]
        if _ties_variables(left, signs[0], right, variables):
            found |= {"p", *letters}
        if chain.formula.is_given and signs[0] != r"\propto":
            continue
        names = {token.text for token in right if token.kind == "NAME"}
        is_term = left and left[0].text in letters - stated and left[-1].kind == "CLOSE"
        is_term = is_term and sum(left[at].kind == "NAME" for at in top_level(left)) == 1
        if is_term and signs[0] in ("=", ":=", r"\propto"):
            if law_of(left[0].text) not in map(law_of, names):
                found.add(left[0].text)
        elif signs[0] in (r"\sim", r"\perp", r"\to") and not names & letters:
            found.add("p")
    return frozenset(map(law_of, found))


def _ties_variables(left: Tokens, sign: str, right: Tokens, variables: frozenset[str]) -> bool:
    """As Y = g(X), A ⊂ B and A ∩ B = ∅ do."""
    stems = {each.partition("_")[0] for each in variables}
    if not left or stem_of(left[0].text) not in stems or any(k.kind == "OPEN" for k in left):
        return False
    is_of_sets = sign.startswith(r"\subset") or any(k.kind == "BAD" for k in (*left, *right))
    is_capitalised = is_capital(Syntax("name", left[0].text))
    is_tied = is_capitalised or any(stem_of(token.text) in stems for token in right)
    return is_of_sets or (sign in ("=", ":=") and is_tied and "max" not in _spelled(right))
