"""The set-up and the sequence of play, step by step, with each phase set out under the first step that plays it."""

import itertools

import attrs

from scnc.compiler.tools.model import Event, Member, Routine
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.gaps import Audit
from scnc.frontends.printing.rulebook.instructions import Instructions, as_active, destination, forces, keeper_of
from scnc.frontends.printing.rulebook.labels import is_ruling, label_of, worded
from scnc.frontends.printing.rulebook.notes import Notes
from scnc.frontends.printing.rulebook.page import Item, markup
from scnc.frontends.printing.rulebook.phrases import NeedsWords, Phrases
from scnc.frontends.printing.rulebook.reach import Reach

_FEWEST_ROWS, _DEEPEST = 3, 12


class Outline:
    """`given` has the routines whose whole rule is in the outline, and so need no case of their own.

    It sends the reader to those in `cited`.
    """

    def __init__(self, reach: Reach, notes: Notes, audit: Audit) -> None:
        self._reach, self._book, self._notes, self._audit = reach, reach.book, notes, audit
        self.given: list[syntax.Node] = []
        self.cited: set[syntax.Node] = set()
        self._open: list[Routine] = []

    def exact(self, block: syntax.Block, phrases: Phrases | None = None) -> list[Item] | None:
        """The steps of a block, or None if any of them needs the designer's words."""
        phrases = phrases or Phrases(self._book)
        return Instructions(phrases, self._running).steps(block) if self._is_exact(block, phrases) else None

    def steps(self, block: syntax.Block, is_noted: bool) -> list[Item]:
        """Of a `setup` or `play`. If it cannot be given whole, its note has all but placements and secrets."""
        if is_noted and not self._is_exact(block):
            kept = (node for node in block if isinstance(node, syntax.Place) or keeper_of(node, self._book))
            plain = tuple(node for node in kept if self._is_exact((node,)))
            return [*self.steps(plain, is_noted), *self._phases_in(block)]
        found = []
        self._audit.exact.update(node for node in block if self._is_exact((node,)))
        for is_plain, grouped in itertools.groupby(block, self._is_plain_placement):
            run = list(grouped)
            if is_plain and len(run) >= _FEWEST_ROWS:
                chart = _muster([node for node in run if isinstance(node, syntax.Place)], Phrases(self._book))
                found.append(Item("place these pieces:", is_step=True, chart=chart))
            else:
                found += (item for node in run for item in self._step(node))
        return found

    def _is_exact(self, block: syntax.Block, phrases: Phrases | None = None) -> bool:
        """A trial, which follows no `run` and keeps nothing for the briefs."""
        secrets, self._book.confided = self._book.confided, {}
        try:
            Instructions(phrases or Phrases(self._book), lambda *run: [Item(_terms_of(*run)[0])]).steps(block)
        except NeedsWords:
            return False
        finally:
            self._book.confided = secrets
        return True

    def _step(self, node: syntax.Node) -> list[Item]:
        if (said := self.exact((node,))) is not None:
            return said
        self._audit.record(node, "has no words")
        return [
            Item("this step has no words", self._phases_in((node,)), is_step=True, see=[self._audit.gaps[node].source])
        ]

    def _is_plain_placement(self, node: syntax.Node) -> bool:
        """Whether this places pieces openly, for a side that is known beforehand."""
        if not isinstance(node, syntax.Place) or node.hidden or keeper_of(node, self._book):
            return False
        return (node.owner is None or isinstance(self._book.symbol(node.owner), Member)) and self._is_exact((node,))

    def _running(self, node: syntax.Run, phrases: Phrases) -> list[Item]:
        routine = self._book.symbol(node.name)
        assert isinstance(routine, Routine)
        return self._played(routine, *_terms_of(node, phrases))

    def _played(self, routine: Routine, player: str = "", arguments: str = "") -> list[Item]:
        book, rule = self._book, self._book.version(routine)
        assert rule is not None
        may_open = routine not in self._open and len(self._open) < _DEEPEST
        is_frame = may_open and book.is_slot(routine)
        is_new = may_open and rule not in self.given and rule not in self.cited
        label, body = label_of(rule), book.body(routine.node)
        is_told = rule in self._notes.on or (routine.role == "procedure" and label is not None)
        self._open.append(routine)
        inside = self.exact(body) if is_frame or (is_new and not is_told) else None
        if inside is not None:
            self.given.append(rule)
        elif rule not in self.given:
            self.cited.add(rule)
        parts = self._phases_in(body) if inside is None and is_new and not (is_told and routine.role == "phase") else []
        children = [
            *self._sequels(routine.starts, "now" if is_frame else "first"),
            *(inside or parts),
            *self._sequels(routine.ends, "now" if is_frame else "at its end"),
        ]
        self._open.pop()
        if is_frame and inside is not None:
            return [Item(as_active(player), children)] if player and children else children
        title = f"{spaced(routine.name)} phase" if routine.role == "phase" else words.common(routine.name)
        title += f" ({arguments})" * bool(arguments) + f", played by {player}" * bool(player)
        return [Item(worded(label, book), children if is_new else [], title, is_ruling(label), see=[rule])]

    def _phases_in(self, block: syntax.Block) -> list[Item]:
        """The phases that a block can play, where only its own words can say when."""
        runs = (part for node in block for part in self._book.live_parts(node) if isinstance(part, syntax.Run))
        routines = dict.fromkeys(self._book.symbol(run.name) for run in runs)
        played = (one for one in routines if isinstance(one, Routine) and one.role != "procedure")
        return [attrs.evolve(item, is_step=False) for one in played for item in self._played(one)]

    def _sequels(self, event: Event | None, moment: str) -> list[Item]:
        """A pointer to the rules that wait for a phase to start or end."""
        rules = [self._book.replacements.get(one.node, one.node) for one in event.triggers] if event else []
        rules = [rule for rule in rules if self._reach.is_in_force(rule)]
        what = "the game may end" if all(isinstance(rule, syntax.Ending) for rule in rules) else "other rules may apply"
        return [Item(f"{moment}, {what}", see=rules, is_step=True)] if rules else []


def _terms_of(run: syntax.Run, phrases: Phrases) -> tuple[str, str]:
    """Who plays it, and what with."""
    arguments = words.listed(map(phrases.noun, run.arguments)) if run.arguments else ""
    return phrases.noun(run.player) if run.player else "", arguments


def _muster(placements: list[syntax.Place], phrases: Phrases) -> str:
    book, sides = phrases.book, dict[str, list[syntax.Place]]()
    for node in placements:
        side = phrases.noun(node.owner) if node.owner else "nobody"
        sides.setdefault("Neutral" if side == "nobody" else side, []).append(node)
    settings = {setting.name.text: book.symbol(setting.name) for node in placements for setting in node.settings or ()}
    rows = []
    for side, theirs in sides.items():
        for node in theirs:
            given = {one.name.text: phrases.noun(one.value) if one.value else "yes" for one in node.settings or ()}
            cells = [words.capital(forces(node, phrases)), destination(node, phrases).removeprefix("at ")]
            cells += [given.get(name, "") for name in settings]
            rows.append([page.tag("b", markup(side)) if node is theirs[0] else "", *map(markup, cells)])
    labelled = (one for one in settings.values() if one and one.label.text)
    key = [Item(book.filled(one.label.text), title=words.common(one.name)) for one in labelled]
    return page.table(["side", "pieces", "where", *map(words.common, settings)], rows, style="muster") + page.listing(
        key
    )
