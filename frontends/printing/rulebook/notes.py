"""Ties each note to the rules that it describes, and withdraws it if they do not stand in this game."""

from scnc.compiler.tools.model import Attribute, Member, Module, Variable
from scnc.dsl import syntax
from scnc.frontends.printing.rulebook.reach import Reach


class Notes:
    """`subjects` has each note that stands, with the rules in force that it gives. `on` is the same, by rule."""

    def __init__(self, reach: Reach) -> None:
        self._reach, self._book = reach, reach.book
        self.subjects: dict[syntax.Note, list[syntax.Node]] = {}
        self.on: dict[syntax.Node, list[syntax.Note]] = {}
        self.overruled_by: dict[syntax.Note, list[syntax.Node]] = {}
        self._replacing: dict[syntax.Node | None, list[syntax.Node]] = {}
        for module in self._book.model.modules:
            for node in module.declarations(syntax.ReplaceBlock, syntax.ReplaceValue):
                self._replacing.setdefault(self._book.symbols[node.name.span].node, []).append(node)
            for note in module.declarations(syntax.Note):
                if note.role == "note" and self._applies(note):
                    self._tie(note, module)

    def _applies(self, note: syntax.Note) -> bool:
        holds = self._book.settings.holds
        return holds(note.condition.when) is not False and holds(note.condition.unless) is not True

    def _tie(self, note: syntax.Note, module: Module) -> None:
        """A note stands or falls with the first rule that it names. If another is overruled, it says by what."""
        named = [(name, self._meant(name, module)) for name in note.subjects or ()]
        standing = {name: [rule for rule in rules if self._stands(name, rule)] for name, rules in named}
        if named and not standing[named[0][0]]:
            return
        self.subjects[note] = [rule for rules in standing.values() for rule in rules]
        for rule in self.subjects[note]:
            self.on.setdefault(rule, []).append(note)
        self.overruled_by[note] = [
            one for name, rules in named for rule in rules for one in self._overruling(name, rule)
        ]

    def _meant(self, name: syntax.Name, module: Module) -> list[syntax.Node]:
        """The rule as the note's own file knows it, before any later file replaces it."""
        symbol = self._book.symbol(name)
        if symbol is None:
            return [main for main in module.declarations(syntax.Main) if main.role == name.text]
        known = {one.parsed.source for one in (*module.uses, module)}
        replacing = (node for node in self._replacing.get(symbol.node, ()) if node.span.source in known)
        return [[symbol.node, *replacing][-1]] if symbol.node else []

    def _stands(self, name: syntax.Name, rule: syntax.Node) -> bool:
        symbol = self._book.symbol(name)
        if isinstance(symbol, Variable | Attribute):
            return self._reach.has_use_for(symbol)
        return self._reach.can_occur(symbol) if isinstance(symbol, Member) else self._reach.is_in_force(rule)

    def _overruling(self, name: syntax.Name, rule: syntax.Node) -> list[syntax.Node]:
        book, symbol = self._book, self._book.symbol(name)
        waivers = [waiver.node for part in syntax.walk(rule) for waiver in book.model.waived.get(part, ())]
        latest = book.version(symbol) if symbol else None
        return [*waivers, latest] if latest and latest is not rule else [*waivers]

    def cited(self, note: syntax.Note) -> list[syntax.Node | None]:
        """The rules after its `see`."""
        book, found = self._book, []
        for name in note.see or ():
            if symbol := book.symbol(name):
                found.append(book.version(symbol))
            else:
                found += [
                    main for main in book.declarations if isinstance(main, syntax.Main) and main.role == name.text
                ]
        return found
