"""The instruction set of a Program.

An instruction is `[name, operand, ...]`. Each has the kinds of its operands, which the loader checks,
and most have a template of the Python they stand for: `s` is the State and `_0`, `_1` the operands.
Those with no template are built in `codegen`, most by a method of the same name.
"""

import re

import attrs

# An operand is a `value` (an expression), `code` (statements), `text`, a `slot` (a local), a resume
# `point`, a `field`, or an index into the Program's table of that name. A last `*kind` repeats.


@attrs.frozen
class Instruction:
    operands: tuple[str, ...]
    template: str | None = None

    def kinds(self, count: int) -> tuple[str, ...]:
        """The kind of each operand, when it is given this many."""
        if self.operands and self.operands[-1].startswith("*"):
            return self.operands[:-1] + (self.operands[-1][1:],) * (count - len(self.operands) + 1)
        return self.operands


def _plain(**templates: str) -> dict[str, Instruction]:
    """Instructions whose operands are all expressions."""
    return {
        name.rstrip("_"): Instruction(("value",) * len(set(re.findall(r"\b_\d", template))), template)
        for name, template in templates.items()
    }


def _typed(operands: str, template: str | None = None) -> Instruction:
    return Instruction(tuple(operands.split()), template)


EXPRESSIONS = _plain(
    not_="not _0",
    eq="_0 == _1",
    ne="_0 != _1",
    lt="_0 < _1",
    le="_0 <= _1",
    gt="_0 > _1",
    ge="_0 >= _1",
    neg="-_0",
    mul="bounded(_0 * _1)",
    div="_0 // _1",
    mod="_0 % _1",
    abs="abs(_0)",
    larger="_0 if _0 > _1 else _1",
    smaller="_0 if _0 < _1 else _1",
    # Lists
    among="_0 in _1",  # For lists that the Program itself spells out.
    in_="_0 in charged(s, _1)",
    len="len(_0)",
    some="_0 != ()",
    item="_0[_1 - 1] if 0 < _1 <= len(_0) else no_item(_0, _1)",
    first="(_0 or (None,))[0]",
    last="(_0 or (None,))[-1]",
    position="_1.index(_0) + 1 if _0 in charged(s, _1) else 0",
    weighed="weighed(s, _0)",
    slice="charged(s, _0[_1:_2])",
    join="charged(s, _0 + _1)",
    without="without(s, _0, _1)",
    distinct="tuple(sorted(set(charged(s, _0))))",
    reversed="charged(s, _0)[::-1]",
    sorted_by="sorted_by(_0)",
    min="min(charged(s, _0))",
    max="max(charged(s, _0))",
    numbers="numbers(s, _0, _1)",
    # The board
    terrain="s.board.terrain[_0]",
    marks="s.board.marks.get(_0, ())",
    sides="s.board.sides.get((_0, _1), ())",
    neighbours="s.board.neighbours[_0]",
    distance="s.board.distances.get((_0, _1)) or distance(s, _0, _1)",
    steps="steps(s, _0, _1)",
    within="within(s, _0, _1)",
    lines="s.board.lines.get((_0, _1)) or lines(s, _0, _1)",
    elevation="ELEVATION[_0]",
    region="REGION_OF[_0]",
    layer="LAYER_OF[_0]",
    cell="GEOMETRY.layer_of[_0].cell(_0)",
    region_terrain="REGION_TERRAIN[_0]",
    region_spaces="REGION_SPACES[_0]",
    in_region="_0 in REGION_SETS[_1]",
    all_spaces="charged(s, GEOMETRY.spaces())",
    beyond="BEYOND[_0, _1]",
    direction="GEOMETRY.direction(_0, _1)",
    directions="GEOMETRY.directions(_0)",
    turned="GEOMETRY.turned(_0, _1, _2)",
    # Pieces
    roster="s.rosters.get((_0, _1, _2)) or s.roster(_0, _1, _2)",
    kin="s.rosters.get((_0, _1, _2, _3)) or s.kin(_0, _1, _2, _3)",
    row="None if _0 is None else s.pieces[_0]",
    occupants="s.occupants.get(_0, ())",
    occupied="_0 in s.occupants",
    nearby="nearby(s, _0)",
    occupants_of="occupants_of(s, _0)",
    contents="s.contents.get(_0, ())",
    family="FAMILY_OF[_0]",
    named="named(s, _0)",
    supply="s.supply(_0)",
    witnesses="witnesses(s, _0)",
    # Play
    answer="s.answer",
    quiet="not any(s.outer_queues)",
) | {
    "text": _typed("text", "_0"),
    "local": _typed("slot"),
    "variable": _typed("variables", "s.variables[_0]"),
    "entry": _typed("variables value", "s.variables[_0].get(_1, DEFAULTS[_0])"),
    "field": _typed("field value", "s.pieces[_1][_0]"),
    "row_field": _typed("field value", "_1[_0]"),
    "column": _typed("columns value"),
    "list": _typed("*value"),
    "add": _typed("*value"),
    "and": _typed("*value"),
    "or": _typed("*value"),
    "if": _typed("value value value"),
    "otherwise": _typed("value value"),
    "with": _typed("slot value value"),
    "remembered": _typed("value value"),  # A key, and what to work out if the map has nothing under it.
    "settled": _typed("value value"),  # The same, kept only for this position.
    "kept": _typed("slot value"),  # Worked out only while the slot holds none.
    "volatile": _typed("value"),  # Tells a movement that what it is working out must not be remembered.
    "at": _typed("positions value"),
    "call": _typed("functions *value"),
    # Each takes a slot, the list that fills it, a condition and (where it has a use for one) an item.
    "any": _typed("slot value value"),
    "find": _typed("slot value value value"),
    "sum": _typed("slot value value value"),
    "collect": _typed("slot value value value"),
    "flatten": _typed("slot value value value"),
    "can": _typed("actions value value", "ACTIONS[_0].possible(s, (_1,), _2)"),
    "ordered": _typed("actions value value", "ordered(s, _0, _1, _2)"),
    "reach": _typed("movements value", "MOVEMENTS[_0].whole_search(s, _1)[0]"),
    "easy_end": _typed("movements value", "MOVEMENTS[_0].easy_end(s, _1)"),
    "journey": _typed("movements value value value", "MOVEMENTS[_0].journey(s, _1, _2, _3)"),
    "route": _typed("movements value value", "MOVEMENTS[_0].route(s, _1, _2)"),
    "route_cost": _typed("movements value value", "MOVEMENTS[_0].cost(s, _1, _2)"),
}

# Statements that change nothing but locals, and so may stand in functions.
PURE_STATEMENTS = {
    "line": _typed("positions"),
    "let": _typed("slot value"),
    "when": _typed("value code code"),
    "for": _typed("slot value code"),
    "fail": _typed("messages value", "fail(render(s, _0, _1))"),
}

FUNCTION_STATEMENTS = PURE_STATEMENTS | {
    "return": _typed("value", "return _0"),
    "note": _typed("clauses value"),  # Only explanations run this.
    "refuse": _typed("clauses"),
}

# Statements that leave the block. `_frame` is the continuation at the statement's resume point.
JUMPS = {
    "goto": _typed("point", "point = _0\ncontinue"),
    "leave": _typed("", "return parent"),
    "run": _typed("point procedures value", "return (_1, 0, _2, _frame)"),
    "settle": _typed("point", "if s.queue: return next_event(s, _frame)"),
    "ask": _typed("point point offers value value", "return ask(s, _frame, _1, _2, _3, _4)"),
    "roll": _typed("point offers value", "return roll(s, _frame, _1, _2)"),
    "finish": _typed("endings value", "s.outcome = (_0, _1)\nreturn None"),
}

PROCEDURE_STATEMENTS = (
    PURE_STATEMENTS
    | JUMPS
    | _plain(
        put="s.put(_0, _1, _2)",
        remove="s.remove(_0, _1)",
        reveal="reveal(s, _0, _1, _2)",
        conceal="conceal(s, _0, _1)",
        expose="s.exposed = True",
        open_queue="s.outer_queues += (s.queue,)\ns.queue = ()",
        close_queue="s.queue = s.outer_queues[-1] + s.queue\ns.outer_queues = s.outer_queues[:-1]",
    )
    | {
        "set": _typed("variables value", "s.variables[_0] = _1"),
        "set_entry": _typed("variables value value", "s.set_entry(_0, _1, _2)"),
        "set_field": _typed("field value value", "s.set_field(_1, _0, _2)"),
        "create": _typed("slot value value value value", "_0 = s.create(_1, _2, _3, _4)"),
        "shuffle": _typed("slot value", "_0 = shuffled(s, _1)"),
        "change": _typed("text value value value value", "change_board(s, _0, _1, _2, _3, _4)"),
        "enqueue": _typed("procedures value", "enqueue(s, _0, _1)"),
        "log": _typed("messages value value", "s.log.append((_0, _1, _2))"),
    }
)

STATEMENTS = FUNCTION_STATEMENTS | PROCEDURE_STATEMENTS
LOOPS = ("any", "find", "sum", "collect", "flatten", "for")
# Expressions that run other rules: those of the function, action or movement that is their first operand.
CALLS = ("call", "can", "reach", "easy_end", "journey", "route", "route_cost")
