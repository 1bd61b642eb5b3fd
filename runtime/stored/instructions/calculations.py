"""The expressions that depend on nothing but their operands and what is fixed before play."""

from scnc.runtime.stored.instructions.facts import VARIES, Failure, Instruction, Operand, Part, Secret, Usage, values


def _calculation(
    name: str,
    operands: dict[str, Operand],
    result: str,
    python: str | None,
    *,
    fails: Failure,
    fails_on: tuple[str, ...] = (),
    repeats: tuple[str, ...] = (),
    only_compares: bool = False,
    only_counts: bool = False,
    since: int = 1,
) -> Instruction:
    """A row in this file declares that it reads, writes and reveals nothing."""
    return Instruction(
        name=name,
        usage=Usage.EXPRESSION,
        operands=operands,
        result=result,
        reads=Part.NOTHING,
        writes=Part.NOTHING,
        reveals=Secret.NOTHING,
        fails=fails,
        fails_on=fails_on,
        repeats=repeats,
        only_compares=only_compares,
        only_counts=only_counts,
        since=since,
        python=python,
    )


CALCULATIONS = (
    # Logic
    _calculation("not", values("operand"), "flag", "not _operand", fails=Failure.NEVER),
    _calculation("and", {"terms": Operand.VALUES}, "flag", None, fails=Failure.NEVER),
    _calculation("or", {"terms": Operand.VALUES}, "flag", None, fails=Failure.NEVER),
    _calculation("if", values("condition", "then", "otherwise"), VARIES, None, fails=Failure.NEVER),
    _calculation("otherwise", values("preferred", "fallback"), VARIES, None, fails=Failure.NEVER),
    _calculation("eq", values("left", "right"), "flag", "_left == _right", fails=Failure.NEVER, only_compares=True),
    _calculation("ne", values("left", "right"), "flag", "_left != _right", fails=Failure.NEVER, only_compares=True),
    _calculation("lt", values("left", "right"), "flag", "_left < _right", fails=Failure.NEVER, only_compares=True),
    _calculation("le", values("left", "right"), "flag", "_left <= _right", fails=Failure.NEVER, only_compares=True),
    _calculation("gt", values("left", "right"), "flag", "_left > _right", fails=Failure.NEVER, only_compares=True),
    _calculation("ge", values("left", "right"), "flag", "_left >= _right", fails=Failure.NEVER, only_compares=True),
    # Numbers
    _calculation("neg", values("number"), "number", "-_number", fails=Failure.NEVER),
    _calculation("abs", values("number"), "number", "abs(_number)", fails=Failure.NEVER),
    _calculation("add", {"terms": Operand.VALUES}, "number", None, fails=Failure.EXHAUSTION),
    _calculation("mul", values("left", "right"), "number", "bounded(_left * _right)", fails=Failure.OVERFLOW),
    _calculation(
        "div", values("left", "right"), "number", "_left // _right", fails=Failure.BAD_OPERAND, fails_on=("right",)
    ),
    _calculation(
        "mod", values("left", "right"), "number", "_left % _right", fails=Failure.BAD_OPERAND, fails_on=("right",)
    ),
    _calculation(
        "larger", values("left", "right"), "number", "_left if _left > _right else _right", fails=Failure.NEVER
    ),
    _calculation(
        "smaller", values("left", "right"), "number", "_left if _left < _right else _right", fails=Failure.NEVER
    ),
    # Lists
    _calculation("list", {"items": Operand.VALUES}, VARIES, None, fails=Failure.NEVER),
    _calculation("numbers", values("low", "high"), "list of number", "numbers(s, _low, _high)", fails=Failure.OVERFLOW),
    # `among` is for lists that the Program itself spells out, which cost no steps.
    _calculation("among", values("item", "source"), "flag", "_item in _source", fails=Failure.NEVER),
    _calculation("in", values("item", "source"), "flag", "_item in charged(s, _source)", fails=Failure.EXHAUSTION),
    _calculation(
        "position",
        values("item", "source"),
        "number",
        "_source.index(_item) + 1 if _item in charged(s, _source) else 0",
        fails=Failure.EXHAUSTION,
    ),
    _calculation("len", values("source"), "number", "len(_source)", fails=Failure.NEVER, only_counts=True),
    _calculation("some", values("source"), "flag", "_source != ()", fails=Failure.NEVER, only_counts=True),
    _calculation(
        "item",
        values("source", "place"),
        VARIES,
        "_source[_place - 1] if 0 < _place <= len(_source) else no_item(_source, _place)",
        fails=Failure.BAD_OPERAND,
        fails_on=("source", "place"),
    ),
    _calculation("first", values("source"), VARIES, "(_source or (None,))[0]", fails=Failure.NEVER),
    _calculation("last", values("source"), VARIES, "(_source or (None,))[-1]", fails=Failure.NEVER),
    _calculation("weighed", values("source"), VARIES, "weighed(s, _source)", fails=Failure.EXHAUSTION),
    _calculation(
        "slice",
        values("source", "start", "stop"),
        VARIES,
        "charged(s, _source[_start:_stop])",
        fails=Failure.EXHAUSTION,
    ),
    _calculation("join", values("left", "right"), VARIES, "charged(s, _left + _right)", fails=Failure.EXHAUSTION),
    _calculation("without", values("left", "right"), VARIES, "without(s, _left, _right)", fails=Failure.EXHAUSTION),
    _calculation(
        "distinct", values("source"), VARIES, "tuple(sorted(set(charged(s, _source))))", fails=Failure.EXHAUSTION
    ),
    _calculation("reversed", values("source"), VARIES, "charged(s, _source)[::-1]", fails=Failure.EXHAUSTION),
    _calculation("sorted_by", values("source"), VARIES, "sorted_by(_source)", fails=Failure.NEVER),
    _calculation("min", values("source"), "number", "min(charged(s, _source))", fails=Failure.EXHAUSTION),
    _calculation("max", values("source"), "number", "max(charged(s, _source))", fails=Failure.EXHAUSTION),
    # Loops. Each item of `source` is put in `slot` in turn.
    _calculation(
        "any",
        {"slot": Operand.SLOT, "source": Operand.VALUE, "condition": Operand.VALUE},
        "flag",
        None,
        fails=Failure.EXHAUSTION,
        repeats=("condition",),
    ),
    _calculation(
        "find",
        {"slot": Operand.SLOT, "source": Operand.VALUE, "condition": Operand.VALUE, "item": Operand.VALUE},
        VARIES,
        None,
        fails=Failure.EXHAUSTION,
        repeats=("condition", "item"),
    ),
    _calculation(
        "sum",
        {"slot": Operand.SLOT, "source": Operand.VALUE, "condition": Operand.VALUE, "item": Operand.VALUE},
        "number",
        None,
        fails=Failure.EXHAUSTION,
        repeats=("condition", "item"),
    ),
    _calculation(
        "collect",
        {"slot": Operand.SLOT, "source": Operand.VALUE, "condition": Operand.VALUE, "item": Operand.VALUE},
        VARIES,
        None,
        fails=Failure.EXHAUSTION,
        repeats=("condition", "item"),
    ),
    _calculation(
        "flatten",
        {"slot": Operand.SLOT, "source": Operand.VALUE, "condition": Operand.VALUE, "item": Operand.VALUE},
        VARIES,
        None,
        fails=Failure.EXHAUSTION,
        repeats=("condition", "item"),
    ),
    # Names for values
    _calculation("text", {"text": Operand.TEXT}, "text", "_text", fails=Failure.NEVER),
    _calculation("local", {"slot": Operand.SLOT}, VARIES, None, fails=Failure.NEVER),
    _calculation(
        "with",
        {"slot": Operand.SLOT, "value": Operand.VALUE, "inner": Operand.VALUE},
        VARIES,
        None,
        fails=Failure.NEVER,
    ),
    # `kept` works out `inner` only while the slot holds none.
    _calculation("kept", {"slot": Operand.SLOT, "inner": Operand.VALUE}, VARIES, None, fails=Failure.NEVER),
    _calculation("at", {"span": Operand.POSITION, "inner": Operand.VALUE}, VARIES, None, fails=Failure.NEVER),
    # `volatile` tells a movement that what it is working out must not be remembered.
    _calculation("volatile", values("inner"), VARIES, None, fails=Failure.NEVER),
    # Kinds
    _calculation("column", {"column": Operand.COLUMN, "kind": Operand.VALUE}, VARIES, None, fails=Failure.NEVER),
    _calculation("family", values("kind"), "number", "FAMILY_OF[_kind]", fails=Failure.NEVER),
    _calculation(
        "row_field", {"field": Operand.FIELD, "row": Operand.VALUE}, VARIES, "_row[_field]", fails=Failure.NEVER
    ),
    # The shape of the board
    _calculation("all_spaces", {}, "list of space", "charged(s, GEOMETRY.spaces())", fails=Failure.EXHAUSTION),
    _calculation("elevation", values("space"), "number", "ELEVATION[_space]", fails=Failure.NEVER),
    _calculation("region", values("space"), "Region", "REGION_OF[_space]", fails=Failure.NEVER),
    _calculation("layer", values("space"), "Region", "LAYER_OF[_space]", fails=Failure.NEVER),
    _calculation(
        "cell", values("space"), "list of number", "GEOMETRY.layer_of[_space].cell(_space)", fails=Failure.NEVER
    ),
    _calculation("region_terrain", values("region"), "Terrain", "REGION_TERRAIN[_region]", fails=Failure.NEVER),
    _calculation("region_spaces", values("region"), "list of space", "REGION_SPACES[_region]", fails=Failure.NEVER),
    _calculation("in_region", values("space", "region"), "flag", "_space in REGION_SETS[_region]", fails=Failure.NEVER),
    _calculation("beyond", values("space", "direction"), "space", "BEYOND[_space, _direction]", fails=Failure.NEVER),
    _calculation(
        "direction",
        values("here", "there"),
        "maybe Direction",
        "GEOMETRY.direction(_here, _there)",
        fails=Failure.NEVER,
    ),
    _calculation(
        "directions", values("space"), "list of Direction", "GEOMETRY.directions(_space)", fails=Failure.NEVER
    ),
    _calculation(
        "turned",
        values("space", "direction", "sides"),
        "Direction",
        "GEOMETRY.turned(_space, _direction, _sides)",
        fails=Failure.NEVER,
    ),
    _calculation(
        "lines",
        values("here", "there"),
        "list of list of space",
        "s.board.lines.get((_here, _there)) or lines(s, _here, _there)",
        fails=Failure.EXHAUSTION,
    ),
)
