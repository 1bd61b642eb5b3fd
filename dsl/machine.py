"""Runs the LALR table that Lark builds from the grammar.

The table is kept as plain data, so that a check need not import Lark, and most reductions cost one step.
"""

import functools
import importlib.util
import marshal
import os
from typing import Any, NamedTuple

from scnc.dsl.cache import cached
from scnc.grammar import GRAMMAR_FILE

END = "$END"
# A rule's name and its children, or a token's kind and its text. Then where it starts and ends, if it is not empty.
Branch = tuple[str, Any, int | None, int | None]
_ABSENT = -1


class Table(NamedTuple):
    """A move is the state to go to, or the complement of the rule to reduce by. `words` names each keyword's terminal.

    A rule is its left side, its length, the name of what it builds, whether it gives way to an only child,
    and the children to keep: each a place and whether it is spliced in. That is None if it only passes one on.
    """

    moves: list[dict[str, int]]
    rules: list[tuple[str, int, str, bool, list[tuple[int, bool]] | None]]
    first: int
    last: int
    words: dict[str, str]


@functools.cache
def table() -> Table:
    lark = importlib.util.find_spec("lark")
    recipe = [
        GRAMMAR_FILE.read_bytes(),
        *(str(os.stat(file).st_mtime).encode() for file in (__file__, lark and lark.origin) if file),
    ]
    return cached(
        "table", recipe, _flattened, lambda made: marshal.dumps(tuple(made)), lambda data: Table(*marshal.loads(data))
    )


def _flattened() -> Table:
    from scnc.dsl.tables import parser

    built = parser()
    source = built.parse_interactive("").parser_state.parse_conf
    numbers = {rule: number for number, rule in enumerate(built.rules)}
    moves = [
        {
            str(symbol): to if action.name == "Shift" else ~numbers[to]
            for symbol, (action, to) in source.states[state].items()
        }
        for state in range(len(source.states))
    ]
    words = {str(terminal.pattern.value): str(terminal.name) for terminal in built.terminals}
    return Table(moves, [*map(_shape, built.rules)], source.start_state, source.end_state, words)


def _shape(rule: Any) -> tuple[str, int, str, bool, list[tuple[int, bool]] | None]:
    kept, place = [], 0
    for is_absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            kept.append((_ABSENT, False))
            continue
        symbol = rule.expansion[place]
        if rule.options.keep_all_tokens or not (symbol.is_term and symbol.filter_out):
            kept.append((place, not symbol.is_term and symbol.name.startswith("_")))
        place += 1
    gives_way = bool(rule.options.expand1 and not rule.alias)
    passes_on = gives_way and place == 1 and kept == [(0, False)]
    return str(rule.origin.name), place, str(rule.alias or rule.origin.name), gives_way, None if passes_on else kept


class Machine:
    """Reads one declaration. `stack` holds each branch so far, with the extent of all the tokens that made it."""

    def __init__(self) -> None:
        self.table = table()
        self.states = [self.table.first]
        self.stack: list[tuple[Branch, int | None, int | None]] = []

    def feed(self, token: Branch) -> bool:
        """Take a token, or say that it cannot come next. After END, the declaration is on top of the stack."""
        (moves, rules, _, last, _), states, stack, kind = self.table, self.states, self.stack, token[0]
        while (move := moves[states[-1]].get(kind)) is not None:
            if move >= 0:
                states.append(move)
                stack.append((token, token[2], token[3]))
                return True
            origin, length, name, gives_way, kept = rules[~move]
            if kept is not None:
                parts = stack[len(stack) - length :]
                stack[len(stack) - length :] = [_joined(parts, name, gives_way, kept)]
            del states[len(states) - length :]
            states.append(moves[states[-1]][origin])
            if kind == END and states[-1] == last:
                return True
        return False


def _joined(parts: list[Any], name: str, gives_way: bool, kept: list[tuple[int, bool]]) -> Any:
    children: list[Any] = []
    for place, spliced in kept:
        if not spliced:
            children.append(None if place == _ABSENT else parts[place][0])
        elif children:
            children += parts[place][0][1]
        else:
            children = parts[place][0][1]  # A long list grows in place.
    start = end = None
    for _, first, last in parts:
        if first is not None:
            start, end = first if start is None else start, last
    return children[0] if gives_way and len(children) == 1 else (name, children, start, end), start, end


def accepted(states: list[int]) -> set[str]:
    """The terminals that could really come next. The table alone lists some that would fail a step later."""
    moves, rules, _, last, _ = table()

    def accepts(terminal: str) -> bool:
        stack = states.copy()
        while (move := moves[stack[-1]].get(terminal)) is not None and move < 0:
            origin, length, *_ = rules[~move]
            del stack[len(stack) - length :]
            stack.append(moves[stack[-1]][origin])
            if terminal == END and stack[-1] == last:
                return True
        return move is not None

    return {terminal for terminal in moves[states[-1]] if terminal.isupper() and accepts(terminal)}
