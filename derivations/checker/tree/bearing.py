"""Among many assumptions, the few that are likely to bear on a claim."""

from collections import Counter
from dataclasses import replace

from derivations.checker.tree.claims import Claim
from derivations.checker.tree.nodes import free_symbols

FEW = 8


def narrowed(claim: Claim) -> Claim | None:
    """A stronger claim, with fewer assumptions. It tells nothing of whether they all can hold.

    An assumption is about its rarest symbols: of many a_k > x, each is about its a_k. Those about
    the statement's symbols are taken, then those about theirs, while they are few.
    """
    if len(claim.assumptions) <= FEW:
        return None
    symbols = [set(free_symbols(each.statement)) for each in claim.assumptions]
    uses = Counter(symbol for own in symbols for symbol in own)
    rarest = [min(map(uses.__getitem__, own), default=0) for own in symbols]
    subjects = [
        {s for s in own if uses[s] <= 2 * n} for own, n in zip(symbols, rarest, strict=True)
    ]
    reached, taken = set(free_symbols(claim.statement)), list[int]()
    while True:
        more = [at for at, own in enumerate(subjects) if not own or own & reached]
        if more == taken or (taken and len(more) > FEW):
            break
        taken = more
        reached.update(*(symbols[at] for at in taken))
    if len(taken) > FEW:  # then only those that bring in no other symbol
        own = set(free_symbols(claim.statement))
        taken = [at for at, its in enumerate(symbols) if its <= own]
    kept = tuple(claim.assumptions[at] for at in taken)
    return replace(claim, assumptions=kept) if len(kept) < len(symbols) else None
