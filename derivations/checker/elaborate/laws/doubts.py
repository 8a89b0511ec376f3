"""A page often assumes more of a law than a formula says. Then a counterexample may be none."""

from __future__ import annotations

from dataclasses import replace

from derivations.checker.elaborate.laws.tabulating import Tabulated
from derivations.checker.elaborate.readings import resolved
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.chains import Link
from derivations.checker.tree.claims import Claim

_INDEPENDENCE = r"it may rest on independence: state that as a given, such as $X \perp Y \mid Z$"


def doubt_about(
    context: Context, link: Link, tables: Tabulated, is_firm: bool
) -> tuple[str, Claim | None] | None:
    """The doubt, and a claim whose counterexample would lift it."""
    if not tables.laws:
        return None
    if tables.doubt:
        return tables.doubt, None
    if unread := [f for f in context.scope.facts if f.assumption is None and not f.uses]:
        return f"it may rest on what line {unread[0].line} says", None
    if is_firm:
        return None
    if tables.role:
        return tables.role, None
    if modelled := sorted(tables.laws & context.laws.modelled):
        return f"the page says more of ${modelled[0]}$ than is stated as a given", None
    is_set = link.relation.text == "=" and link.right.written == "0"
    if context.laws.is_informal and (is_set or link.relation.text in ("<", ">")):
        return "it may be a condition", None
    if tables.independent:
        return _INDEPENDENCE, replace(resolved(tables.independent), readings=())
    return None
