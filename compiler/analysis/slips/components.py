"""A deck, or a piece's steps, built by hand from variables, and built wrong."""

from collections import Counter
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.inspection import begins_with, heading
from scnc.compiler.analysis.logic.changes import gain
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.steps import Source, Step, Write
from scnc.compiler.analysis.logic.terms import opposite
from scnc.compiler.analysis.slips import mending, words
from scnc.compiler.model import Attribute, Enumeration, Symbol, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Edit, Mend, Related, warning
from scnc.dsl.source import Span

_MOST_ROWS = 12


def hand_built(rules: Rules) -> Iterator[Diagnostic]:
    if rules.are_whole:
        yield from _decks(rules)
        yield from _steps(rules)


def _serves_only(rules: Rules, symbol: Symbol, lines: list[Span]) -> bool:
    uses = (span for span, other in rules.model.references if other is symbol and span != symbol.span)
    return all(any(line.contains(span) for line in lines) for span in uses)


# Decks


def _decks(rules: Rules) -> Iterator[Diagnostic]:
    draws: dict[Variable, list[Span]] = {}
    for rule in rules.own:
        for step in rule.steps:
            if isinstance(step.statement, ir.Dice) and (pile := _pile_of(rules, step)):
                draws.setdefault(pile, []).append(step.line)
    for pile, lines in draws.items():
        writers = rules.writers(pile)
        takings = [step.line for _, step, write in writers if _takes_a_draw(rules, write)]
        cards = pile.initial.items if isinstance(pile.initial, ir.ListOf) else ()
        if not writers and words.PILE.search(words.words_of(pile)):
            message, line = f"Nothing is ever taken out of {pile.name}, so the same one can be drawn again", lines[0]
        elif takings and len(set(cards)) < len(cards):
            message, line = f"This takes every copy out of {pile.name}, and not just the one that is drawn", takings[0]
        else:
            continue
        copies = Counter(card.member.name for card in cards if isinstance(card, ir.Named))
        rows = [f"  card {name}" + (f" x{count}" if count > 1 else "") for name, count in copies.items()]
        name = pile.type.inner.name if copies else "Cards"
        declaration = "\n".join([f"deck {name} {{", "  reshuffle when empty", *(rows or ["  card ..."]), "}"])
        cure = _as_a_deck(rules, pile, declaration, lines, takings) if copies else None
        help = f"Declare a deck, and `draw` from that:\n{declaration}"
        yield warning("broken-deck", message, line, help, [Related("the list", pile.span)], cure)


def _pile_of(rules: Rules, roll: Step) -> Variable | None:
    """The designer's list, if this is a `draw` from one."""
    if not begins_with(roll.line, "draw") or not isinstance(roll.statement, ir.Dice):
        return None
    match roll.statement.sides:
        case ir.Len(source=ir.Var(variable=pile) | ir.Entry(variable=pile)) if isinstance(pile.node, syntax.Variable):
            return pile if rules.survey.owns(pile.span) and rules.survey.owns(roll.line) else None
    return None


def _takes_a_draw(rules: Rules, write: Write) -> bool:
    match write.value:
        case ir.Without(right=ir.ListOf(items=[ir.Local(slot=slot)])):
            return slot in rules.unknowns and rules.unknowns[slot].source is Source.CHANCE
    return False


def _as_a_deck(rules: Rules, pile: Variable, declaration: str, draws: list[Span], takings: list[Span]) -> Mend | None:
    """Where the list is of an enumeration that serves nothing else, the deck can take the place of both."""
    cards = pile.module.visible.get(pile.type.inner.name)
    if not isinstance(cards, Enumeration) or not isinstance(cards.node, syntax.Enum) or pile.node is None or pile.keys:
        return None
    listed = {part.member for part in ir.walk(pile.initial) if isinstance(part, ir.Named)}
    if not _serves_only(rules, pile, [*draws, *takings]) or not _serves_only(rules, cards, [pile.node.span]):
        return None
    lines = [mending.statement_at(rules.survey, line) for line in draws]
    edits = [Edit(line.items.span, cards.name) for line in lines if isinstance(line, syntax.Draw) and not line.label]
    if len(edits) < len(lines) or listed != set(cards.members) or not rules.survey.owns(cards.span):
        return None
    edits += (Edit(cards.node.span, declaration), *map(mending.removal, (pile.node.span, *takings)))
    return mending.mend(f"Declare `deck {cards.name}`", *edits)


# Steps


def _steps(rules: Rules) -> Iterator[Diagnostic]:
    judged: set[Attribute] = set()
    for rule in rules.own:
        for loss in rule.changes:
            piece = rules.removed_by(loss)
            rules.budget.spend(len(rule.steps) if piece else 0)
            for hit in rule.steps[: rule.steps.index(loss)] if piece else ():
                write = hit.write
                if write is None or not isinstance(kept := write.store, Attribute) or kept in judged:
                    continue
                is_own = isinstance(kept.node, syntax.Variable) and rules.survey.owns(kept.span)
                if is_own and write.cell == ir.Field(kept, piece or ir.NONE) and set(hit.tests) <= set(loss.tests):
                    for found in _miscounted(rules, hit, loss, write, kept):
                        judged.add(kept)
                        yield found


def _miscounted(rules: Rules, hit: Step, loss: Step, write: Write, kept: Attribute) -> Iterator[Diagnostic]:
    """A piece is marked, and then removed if the mark says so."""
    for test in loss.tests[len(hit.tests) :]:
        match test.term:
            case ir.Eq(left=write.cell, right=ir.Number(value=last)) if _can_skip(rules, kept, last):
                message = f"{kept.name} can pass {last} without being equal to it, and the piece is then never removed"
                steps = abs(last - kept.initial.value) if isinstance(kept.initial, ir.Number) else 2
            case write.cell if write.value == ir.YES:
                message, steps = f"{kept.name} has just been set, so the first hit removes the piece", 2
            case term if write.value == ir.NO and term == opposite(write.cell):
                message, steps = f"{kept.name} has just been cleared, so the first hit removes the piece", 2
            case _:
                continue
        kinds = [kind.name for kind in kept.family.kinds[:_MOST_ROWS]]
        width = max(map(len, ["kind", *kinds]))
        rows = [
            f"  | {name:{width}} | {cell:<5} |" for name, cell in (("kind", "steps"), *((one, steps) for one in kinds))
        ]
        declaration = "\n".join([f"extend {kept.family.name} {{", *rows, "}"])
        yield warning(
            "broken-steps",
            message,
            heading(test.line),
            f"Declare its steps, and `reduce` then removes it at the last:\n{declaration}",
            [Related("changed here", hit.line)],
            _as_steps(rules, kept, declaration, hit.line, test.line),
        )
        return


def _can_skip(rules: Rules, kept: Attribute, last: int) -> bool:
    """Whether a count has no bound at its last number, and can change by more than 1 at a time."""
    if kept.bounds and ir.Number(last) in (kept.bounds.low, kept.bounds.high):
        return False
    amounts = [amount for _, _, write in rules.writers(kept) if (amount := gain(write)) is not None]
    if any(isinstance(part, ir.Call | ir.If) for part in ir.walk(amounts)):
        return False  # What is worked out by a rule of its own may never be more than 1.
    sizes = {abs(amount.value) if isinstance(amount, ir.Number) else 0 for amount in amounts}
    way = last - kept.initial.value if isinstance(kept.initial, ir.Number) else 0
    return len(sizes) > 1 or any(size == 0 or way % size for size in sizes)


def _as_steps(rules: Rules, kept: Attribute, declaration: str, hit: Span, test: Span) -> Mend | None:
    family, marking, branch = kept.family, *(mending.statement_at(rules.survey, line) for line in (hit, test))
    if kept.node is None or family.steps or family.sole_kind or len(family.kinds) > _MOST_ROWS:
        return None
    if any(kind.is_named_unit for kind in family.kinds) or not _serves_only(rules, kept, [hit, test]):
        return None
    match marking, branch:
        case (
            syntax.Set(target=syntax.Attribute(subject=piece))
            | syntax.Add(target=syntax.Attribute(subject=piece))
            | syntax.Take(target=syntax.Attribute(subject=piece)),
            syntax.If(then=[syntax.Dispose(verb="remove")], otherwise=None | ()),
        ):
            amount = f" by {mending.written(marking.amount)}" if isinstance(marking, syntax.Add | syntax.Take) else ""
            if isinstance(marking, syntax.Set) and kept.type.name != "flag":
                return None
            home = mending.ancestry(rules.survey, kept.span)[0]
            return mending.mend(
                "Declare the steps, and write `reduce`",
                mending.removal(kept.node.span),
                mending.behind(home.span, f"\n{declaration}"),
                Edit(hit, f"reduce {mending.written(piece)}{amount}"),
                mending.removal(test),
            )
    return None
