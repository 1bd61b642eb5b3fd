"""Fills the holes of a form with random text of the right type.

`<number>` is a hole for a number. `$space` is a fresh name for a space, the same throughout one form, and a hole
written `<number$>` can use it.
"""

import itertools
import re

import attrs

from support.generated.forms import CONSTANTS

_HOLE = re.compile(r"<(\w+)(\$?)>")
_FRESH = re.compile(r"\$(\w+)")
_STATEMENT_TYPES = ("effect", "statement")


@attrs.frozen
class Writer:
    chance: object
    forms: dict = attrs.Factory(dict)
    names: dict = attrs.Factory(dict)
    serials: object = attrs.Factory(lambda: itertools.count(1))

    def using(self, forms):
        """A writer that has these forms too."""
        return attrs.evolve(self, forms=_merged(self.forms, forms))

    def knowing(self, **names):
        """A writer that has these names in scope too, given as `type="name other_name"`."""
        return attrs.evolve(self, names=_merged(self.names, {kind: words.split() for kind, words in names.items()}))

    def fill(self, form, depth=2):
        fresh = {kind: f"{kind}_{next(self.serials)}" for kind in dict.fromkeys(_FRESH.findall(form))}
        inner = self.knowing(**fresh)

        def filled(hole):
            writer = inner if hole[2] else self
            return writer.write(hole[1], depth)

        return _HOLE.sub(filled, _FRESH.sub(lambda name: fresh[name[1]], form))

    def write(self, kind, depth):
        if kind in _STATEMENT_TYPES:
            forms = self.forms[kind]
            if depth <= 0:
                forms = [form for form in forms if f"<{kind}" not in form]
            return self.fill(self.chance.choice(forms), depth - 1)
        if depth > 0 and kind in self.forms and self.chance.random() < 0.8:
            return self.fill(self.chance.choice(self.forms[kind]), depth - 1)
        if kind in self.names and self.chance.random() < 0.8:
            return self.chance.choice(self.names[kind])
        return self.chance.choice(CONSTANTS[kind])


def _merged(one, other):
    return {kind: [*one.get(kind, ()), *other.get(kind, ())] for kind in one | other}
