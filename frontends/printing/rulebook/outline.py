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

_FEWEST_ROWS = 3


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
        given, secrets = len(self.given), {seat: dict(notes) for seat, notes in self._book.confided.items()}
        cited = set(self.cited)
        try:
            return Instructions(phrases or Phrases(self._book), self._running).steps(block)
        except NeedsWords:
            del self.given[given:]
            self._book.confided, self.cited = secrets, cited
            return None

    def steps(self, block: syntax.Block, is_noted: bool) -> list[Item]:
        """Of a `setup` or `play`. If it has a note and cannot be given whole, the note has all but its placements."""
        if is_noted and not self._is_exact(block):
            plain = tuple(node for node in block if isinstance(node, syntax.Place) and self._is_exact((node,)))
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

    def _is_exact(self, block: syntax.Block) -> bool:
        given, cited = len(self.given), set(self.cited)
        is_exact = self.exact(block) is not None
        self.given, self.cited = self.given[:given], cited
        return is_exact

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
        player = phrases.noun(node.player) if node.player else ""
        arguments = words.listed(map(phrases.noun, node.arguments)) if node.arguments else ""
        return self._played(routine, player, arguments)

    def _played(self, routine: Routine, player: str = "", arguments: str = "") -> list[Item]:
        book, rule = self._book, self._book.version(routine)
        assert rule is not None
        is_new = rule not in self.given and routine not in self._open and rule not in self.cited
        is_frame = book.is_slot(routine) and routine not in self._open
        self._open.append(routine)
        try:
            inside = self.exact(book.body(routine.node)) if is_new or is_frame else None
            if is_frame and inside is not None:
                self.given.append(rule)
                inside = [*self._sequels(routine.starts, "now"), *inside, *self._sequels(routine.ends, "now")]
                return [Item(as_active(player), inside)] if player and inside else inside
            label, is_played = label_of(rule), routine.role != "procedure"
            if inside is not None and rule not in self._notes.on and (is_played or not label):
                self.given.append(rule)
            else:
                self.cited.add(rule)
                inside = self._phases_in(book.body(routine.node)) if is_new else []
        finally:
            self._open.pop()
        title = f"{spaced(routine.name)} phase" if routine.role == "phase" else words.common(routine.name)
        title += f" ({arguments})" * bool(arguments) + f", played by {player}" * bool(player)
        children = [*self._sequels(routine.starts, "first"), *inside, *self._sequels(routine.ends, "at its end")]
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
