"""Builds, for a condition, an expression for how far it is from holding: 0 when it does.

A test of where a piece stands costs the journey there. A test of something that statements change costs the
nearest of the ways to those statements, and so on backward through the graph of causes. What must come first
weighs more than what follows, so that a detour to fetch a key is progress.
"""

import functools
from collections.abc import Hashable, Iterable, Sequence

import attrs

from scnc.compiler import ir
from scnc.compiler.goals.causes import CREATED, GONE, HELD, MAP, Cause, Causes, Way
from scnc.compiler.goals.terms import PIECE_LISTS, UNKNOWN, free_slots, unknown_in
from scnc.compiler.goals.travel import FURTHEST, Travel
from scnc.compiler.ir import Expr
from scnc.compiler.lower.units import Function
from scnc.compiler.model import Attribute, Member
from scnc.dsl.source import Span
from scnc.runtime.engine import state

_EARLIER = 3
_PER_UNIT = 1000  # A counter's progress outweighs any journey that it makes longer.
_UNEXPLAINED = 20
_UNMADE = 100_000
HOPELESS = 10_000_000
_MOST_CAUSES = 4
_MOST_CHOICES = 4
_MOST_MEMBERS = 1000
_DEEPEST_LOOPS = 3
_SUBJECT = ir.local(-1)
_ORDERINGS = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


@attrs.frozen
class Distance:
    """`depth` is how many more causes may be followed. With a `player`, only that player acts, and harms others."""

    causes: Causes
    travel: Travel
    span: Span
    depth: int
    made: dict[Hashable, Function | int]
    player: Expr = None
    following: frozenset[Hashable] = frozenset()
    loops: int = 0

    def nearest(self, ways: Iterable[Way], otherwise: Expr = HOPELESS) -> Expr:
        lists = [self._costs(way) for way in ways]
        return self._least(functools.reduce(lambda a, b: ("join", a, b), lists), otherwise) if lists else otherwise

    def function(self, result: Expr, parameters: Sequence[int] = ()) -> Function:
        """A function of these slots. Its own are numbered from 0, as a Program wants them."""
        numbers = {slot: place for place, slot in enumerate(parameters)}

        def renumbered(node: Expr) -> Expr:
            if not isinstance(node, tuple):
                return node
            if ir.is_op(node, "local", "any", "find", "sum", "collect", "flatten"):
                return (node[0], numbers.setdefault(node[1], len(numbers)), *map(renumbered, node[2:]))
            return tuple(map(renumbered, node))

        return Function("", self.span, tuple(range(len(parameters))), (("return", renumbered(result)),))

    def _apart(self, node: Expr) -> Expr:
        """The same value by way of a call, which keeps each function shallow."""
        slots = sorted(free_slots(node))
        return ("call", self.function(node, slots), *map(ir.local, slots)) if isinstance(node, tuple) else node

    def _least(self, numbers: Expr, otherwise: Expr) -> Expr:
        slot = self.causes.terms.fresh()
        least = ("if", ("some", ir.local(slot)), ("min", ir.local(slot)), otherwise)
        return self._apart(("find", slot, ("list", numbers), True, least))

    # Ways

    def _costs(self, way: Way) -> Expr:
        """A list with the cost of each choice. Every test stands in the outermost loop that it can."""
        terms = self.causes.terms
        choices: list[tuple[int, Expr]] = []
        conditions = list(way.conditions)
        known = free_slots((way.conditions, tuple(items for _, items in way.choices))) - {s for s, _ in way.choices}
        known |= free_slots(self.player)
        for slot, items in way.choices:
            wider, test = terms.source(slot, items)
            if self.player is not None and slot in way.actors:
                wider = ("list", self.player)
            conditions.append(test)
            if not unknown_in(wider) and free_slots(wider) <= known and len(choices) < _MOST_CHOICES:
                choices.append((slot, wider))
                known.add(slot)
        levels: list[list[Expr]] = [[] for _ in range(len(choices) + 1)]
        places = {slot: place for place, (slot, _) in enumerate(choices, 1)}
        for test in dict.fromkeys(ir.terms(terms.normal(ir.all_of(*conditions)), "and")):
            if not unknown_in(test) and (slots := free_slots(test)) <= known and not self._is_detail(test):
                levels[max((places.get(slot, 0) for slot in slots), default=0)].append(test)
        totals = [terms.fresh() for _ in levels]
        costs: Expr = ("list", ("add", 0, *map(ir.local, totals)))
        for place, tests in reversed(list(enumerate(levels))):
            firm = [test for test in tests if terms.is_fixed(test) or _guards(test)]
            # Deep in both the graph and the loops, more foresight would be paid for many times over.
            far = attrs.evolve(self, depth=0) if min(place, len(self.following)) > 1 else self
            cost = ("add", 0, *(far._to(test) for test in tests if test not in firm))
            costs = ("flatten", totals[place], ("list", self._apart(cost)), True, costs)
            sound = self._apart(ir.all_of(*firm))
            costs = ("flatten", *choices[place - 1], sound, costs) if place else ("if", sound, costs, ("list",))
        return costs

    def _is_detail(self, test: Expr) -> bool:
        """Whose turn it is mends itself. Far from the goal, a search of the board costs more than it tells."""
        searches = any(part[0] in ("any", "sum", "can") for part in ir.walk(test))
        turns = (read[0] == "variable" and read[1].role == "internal" for read in self.causes.terms.reads(test))
        if not searches and any(turns):
            return True
        return bool(self.following) and searches and not (test[0] == "any" and ir.is_op(test[2], *PIECE_LISTS))

    def _through(self, what: Hashable, subject: Expr = None, test: Expr = True, read: Expr = None) -> Expr:
        """The cost of the nearest statement that changes `what` for `subject`, so that `test` of `read` may hold."""
        if what in self.following:
            return HOPELESS
        # One function serves every subject, unless the subject is a constant or several keys at once.
        arguments = [subject] * (isinstance(subject, tuple) and subject[0] != "list")
        if arguments:
            test = True if _SUBJECT in ir.walk(ir.replaced(test, subject, 0)) else test
            test, read, subject = (ir.replaced(part, subject, _SUBJECT) for part in (test, read, subject))
        if ir.is_op(test, "rising"):
            test = ("rising", read, test[2]) if test[1] == read else True
        slots = sorted(free_slots((subject, test, self.player)))
        key = (what, subject, test, read, self.depth, self.player, self.following)
        if key not in self.made:
            shortest: dict[Hashable, Way] = {}
            for cause in sorted(self.causes.of.get(what, ()), key=lambda cause: _length(cause.way)):
                root = cause.way.inside[0]
                wanted = len(shortest) < _MOST_CAUSES and root not in shortest
                if wanted and (way := self._serving(cause, subject, test, read)):
                    shortest[root] = way
            ways = list(shortest.values())
            deeper = attrs.evolve(self, depth=self.depth - 1, following=self.following | {what}, loops=0)
            if any(self._comes_by_itself(way, read) for way in ways):
                self.made[key] = 0
            elif ways and self.depth:
                self.made[key] = self.function(("mul", _EARLIER, deeper.nearest(ways)), slots)
            else:
                self.made[key] = FURTHEST if ways else HOPELESS
        given = [arguments[0] if arguments and slot == _SUBJECT[1] else ir.local(slot) for slot in slots]
        made = self.made[key]
        return made if isinstance(made, int) else ("call", made, *given)

    def _comes_by_itself(self, way: Way, read: Expr) -> bool:
        """Whether no player need do anything, as when a phase resets a flag."""
        conditions = ir.replaced(way.conditions, read, 0) if read else way.conditions
        return not way.actors and not way.choices and self.causes.terms.is_fixed(conditions)

    def _serving(self, cause: Cause, subject: Expr, test: Expr, read: Expr) -> Way | None:
        """The way to a cause, in slots of its own and narrowed to this subject. None if it cannot help."""
        terms, way = self.causes.terms, cause.way
        if not _may_help(cause.value, test, read):
            return None
        values: dict[int, Expr] = {slot: ir.local(terms.fresh()) for slot, _ in way.choices}
        named = cause.subject[1] if ir.is_op(cause.subject, "local") and subject is not None else None
        values |= {} if named is None else {named: subject}
        served = Way(actors=tuple(values[slot][1] for slot in way.actors if slot != named))
        for slot, items in way.choices:
            if slot != named:
                served = served.choosing(values[slot][1], terms.bound(items, values))
                continue
            member = terms.fresh()
            wider, narrowing = terms.source(member, terms.bound(items, values))
            served = served.given(terms.bound(narrowing, {member: subject}, None), _among(subject, wider))
        served = served.given(*(terms.bound(condition, values) for condition in way.conditions))
        if named is None and subject is not None:
            served = served.given(("eq", terms.bound(cause.subject, values), subject))
        value = terms.bound(cause.value, values)
        settles = read and terms.is_fixed(value) and not ir.is_op(test, "rising")
        return served.given(ir.replaced(test, read, value)) if settles else served

    # Tests

    def _to(self, test: Expr) -> Expr:
        if ir.is_op(test, "and"):
            return self.nearest([Way(conditions=(test,))])
        if ir.is_op(test, "or"):
            changing = [part for part in test[1:] if not self.causes.terms.is_fixed(part)]
            return (
                ("if", test, 0, ("min", ir.items(map(self._to, changing)))) if changing else ("if", test, 0, HOPELESS)
            )
        return ("if", test, 0, ("add", 1, self._effort(test)))

    def _effort(self, test: Expr) -> Expr:
        """The cost of making true a simple test that is false."""
        wanted = not ir.is_op(test, "not")
        plain = test if wanted else test[1]
        if ir.is_op(plain, "any", "some"):
            members = self._members(plain)
            if self.loops >= _DEEPEST_LOOPS or not ir.is_op(members[1], "roster", "list", "region_spaces"):
                return _UNEXPLAINED
            inner = attrs.evolve(self, loops=self.loops + 1)
            return inner._one_more(*members) if wanted else inner._fewer(*members, every=True)
        match test:
            case ("eq", ("field", state.STATUS, piece), state.GONE) | (
                "ne",
                ("field", state.STATUS, piece),
                state.IN_PLAY,
            ):
                return self._removal(piece)
            case ("eq", ("field", state.HOLDER, piece) as read, _):
                return self._through(HELD, piece, test, read)
        if ir.is_op(plain, *_ORDERINGS):
            return self._closing(plain[0] if wanted else _ORDERINGS[plain[0]], plain[1], plain[2])
        if ir.is_op(test, "eq") and any(ir.is_op(side, "sum", "len") or _is_counter(side) for side in test[1:]):
            return ("if", ("lt", *test[1:]), self._closing("ge", *test[1:]), self._closing("le", *test[1:]))
        if sides := [part for part in ir.walk(test) if part[:2] == ("field", state.CONTROLLER)][:1]:
            visible = free_slots(sides[0]) <= free_slots(test) and state.CONTROLLER in self.causes.of
            return ("add", FURTHEST, self._through(state.CONTROLLER, sides[0][2]) if visible else 0)
        stored = any(map(_is_stored, ir.walk(test)))
        return self._journey(test) or (self._changing(test, test) if stored else _UNEXPLAINED)

    def _changing(self, node: Expr, test: Expr) -> Expr:
        """The cost of the nearest change to a variable or attribute that `node` reads."""
        costs = [
            self._through(read[1], read[2] if len(read) > 2 else None, test, read)
            for read in dict.fromkeys(filter(_is_stored, ir.walk(node)))
            if free_slots(read) <= free_slots(node)
        ]
        costs = [cost for cost in costs if cost != HOPELESS] or costs
        return 0 if not costs else costs[0] if len(costs) == 1 else ("min", ir.items(costs))

    def _closing(self, order: str, left: Expr, right: Expr) -> Expr:
        """The cost of bringing two numbers into this order."""
        low, high = (left, right) if order in ("gt", "ge") else (right, left)
        gap = ("add", high, ("neg", low), int(order in ("gt", "lt")))
        for side, rising in ((low, True), (high, False)):
            side = self.causes.terms.opened(side)
            if ir.is_op(side, "distance", "steps") and not rising and _is_place(side[1]):
                return self.travel.cost(side[1][2], ("list", side[2]), self.causes.terms.fresh())
            if ir.is_op(side, "sum", "len") and self.loops < _DEEPEST_LOOPS:
                inner, members = attrs.evolve(self, loops=self.loops + 1), self._members(side)
                step = inner._one_more(*members, counting=True) if rising else inner._fewer(*members, every=False)
                return ("add", ("mul", gap, _PER_UNIT**2), step)
            if (cost := self._changing(side, ("rising", side, rising))) not in (0, HOPELESS):
                return ("add", ("mul", gap, _PER_UNIT), cost)
        return gap

    def _members(self, node: Expr) -> tuple[int, Expr, Expr]:
        """The slot, list and test of whatever an `any`, `some`, `sum` or `len` looks for."""
        terms, slot = self.causes.terms, self.causes.terms.fresh()
        listed = node[0] in ("some", "len")
        wider, test = terms.source(slot, node[1] if listed else node[2])
        return slot, wider, ir.all_of(test, listed or terms.bound(node[3], {node[1]: ir.local(slot)}, None))

    def _one_more(self, slot: int, items: Expr, test: Expr, counting: bool = False) -> Expr:
        """When `counting`, the members that pass already are no help."""
        kinds = [part[2] for part in ir.terms(test) if ir.is_op(part, "eq") and part[1] == _kind(slot)]
        kind = kinds[0] if kinds else None
        making = self._through((CREATED, kind.type.family), kind) if isinstance(kind, Member) else 0
        others = ("collect", slot, items, ir.negate(test), ir.local(slot)) if counting else items
        each = self.causes.terms.fresh()
        way = Way(
            ((each, ("slice", others, 0, _MOST_MEMBERS)),),
            (self.causes.terms.bound(test, {slot: ir.local(each)}, None),),
        )
        return self._least(self._costs(way), ("add", _UNMADE, making))

    def _fewer(self, slot: int, items: Expr, test: Expr, every: bool) -> Expr:
        terms = self.causes.terms
        failing = [part for part in ir.terms(terms.normal(test, False), "or") if not terms.is_fixed(part)]
        # Where it takes any one of many things, each is worth little thought.
        hasty = attrs.evolve(self, depth=0) if len(failing) > 1 else self
        costs = [hasty._to(part) for part in failing]
        if ir.is_op(items, "roster"):
            costs.append(("add", FURTHEST, self._removal(ir.local(slot))))
        cost = ("min", ir.items(costs)) if costs else HOPELESS
        if every:
            return self._apart(("sum", slot, items, test, cost))
        return self._least(("collect", slot, items, test, cost), 0)

    def _removal(self, piece: Expr) -> Expr:
        cost = self._through(GONE, piece)
        if self.player is None:
            return cost
        return ("if", ("eq", ir.field(state.OWNER, piece), self.player), _UNMADE, cost)

    def _journey(self, test: Expr) -> Expr:
        """For a test of where one piece stands, the cost of getting there. Otherwise None."""
        terms = self.causes.terms
        outer = free_slots(test)
        places = [part for part in ir.walk(test) if _is_place(part) and free_slots(part) <= outer]
        if not places:
            return None
        here, slot = places[0], terms.fresh()
        spaces: Expr
        match test:
            case ("eq", one, other) if here in (one, other):
                spaces = ("list", other if one == here else one)
            case ("in", there, ("neighbours", ("field", state.SPACE, _) as here)):
                spaces = ("list", there)
            case ("among" | "in", ("field", state.SPACE, _) as here, spaces):
                pass
            case ("in_region", there, ("region", ("field", state.SPACE, _) as here)):
                spaces = ("region_spaces", ("region", there))
            case ("in_region", ("field", state.SPACE, _), region):
                spaces = ("region_spaces", region)
            case _ if ir.is_op(test, "not", "ne") or not terms.is_fixed(ir.replaced(test, here, 0)):
                return None
            case _:
                fits = ir.replaced(test, here, ir.local(slot))
                spaces = self._apart(("collect", slot, ("all_spaces",), fits, ir.local(slot)))
        total = ir.local(terms.fresh())
        opening = (
            "if",
            ("eq", total, FURTHEST),
            ("add", total, self._through(MAP) if MAP in self.causes.of else 0),
            total,
        )
        return ("find", total[1], ("list", self.travel.cost(here[2], spaces, terms.fresh())), True, opening)


def _kind(slot: int) -> Expr:
    return ir.kind_of(ir.local(slot))


def _length(way: Way) -> int:
    return len(way.choices) + len(way.conditions)


def _guards(test: Expr) -> bool:
    """Whether later tests may be meaningless unless this one holds."""
    return ir.is_op(test, "ne") and test[2] is None and not _is_stored(test[1])


def _among(piece: Expr, items: Expr) -> Expr:
    if not ir.is_op(items, "roster"):
        return ("in", piece, items)
    _, family, controller, _ = items
    return ir.all_of(
        family == state.ANY_FAMILY or ("eq", ("family", ir.kind_of(piece)), family),
        controller is None or ("eq", ir.field(state.CONTROLLER, piece), controller),
    )


def _is_place(node: Expr) -> bool:
    return ir.is_op(node, "field") and node[1] == state.SPACE


def _is_stored(node: Expr) -> bool:
    return ir.is_op(node, "variable", "entry") or (ir.is_op(node, "field") and isinstance(node[1], Attribute))


def _is_counter(node: Expr) -> bool:
    return _is_stored(node) and node[1].type.name == "number"


def _may_help(value: Expr, test: Expr, read: Expr) -> bool:
    """False if writing this value plainly works against the test."""
    if isinstance(value, bool):
        return (value and test != ("not", read)) or (not value and test != read)
    if not ir.is_op(test, "rising") or test[1] != read or value == UNKNOWN:
        return True
    if ir.is_op(value, "add"):
        falling = ir.is_op(value[-1], "neg") or (isinstance(value[-1], int) and value[-1] < 0)
        return bool(falling != test[2])
    return not (value == 0 and test[2])
