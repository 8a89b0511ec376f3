"""A page's questions, as data that a job can carry and a cache can name."""

import pickle
from collections.abc import Sequence

from derivations.checker.evidence import Excerpt
from derivations.checker.guesses import PendingQuestion, Source
from derivations.checker.infer.questions import questions
from derivations.checker.keys import digest
from derivations.checker.pages.model import Page
from derivations.checker.pending import excerpt_of
from derivations.checker.syntax.chains import Chain, Link


def _excerpt(link: Link) -> Excerpt:
    return excerpt_of(link.right.formula, link.relation.start, link.right.tokens[-1].end)


def pending_questions(page: Page, notation: Sequence[Page]) -> list[PendingQuestion]:
    formulas = {id(formula): at for at, formula in enumerate(page.formulas)}
    files = {id(formula): each.file for each in notation for formula in each.formulas}
    chains: dict[Chain, int] = {}

    def number(chain: Chain) -> int:
        while chain.earlier:
            chain = chain.earlier
        return chains.setdefault(chain, len(chains))

    def source(chain: Chain) -> Source:
        file, start = files.get(id(chain.formula)), chain.formula.position(chain.whole.offset)
        own = page.cell_at(start) or f"line {start.line}"
        return Source(number(chain), f"{file}:{start.line}" if file else own)

    return [
        PendingQuestion(
            (formulas[id(formula := posed.link.right.formula)], posed.link.relation.start),
            formula.position(posed.link.relation.start),
            _excerpt(posed.link),
            number(posed.chain),
            posed.is_claimed,
            tuple(map(source, posed.sources)),
            pickle.dumps(posed.question),
            digest(posed.question),
        )
        for posed in questions(page, notation)
    ]
