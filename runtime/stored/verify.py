"""Checks a Program before any code is built from it: every table, index, arity and jump, and no recursion."""

import graphlib
import re
from typing import Any

from scnc.runtime.engine.geometry import DIRECTIONS
from scnc.runtime.engine.state import FIELD_TYPES
from scnc.runtime.errors import FormatError
from scnc.runtime.limits import DEEPEST_LOOPS, Limits
from scnc.runtime.stored.instructions import INSTRUCTIONS, Operand, Usage
from scnc.runtime.stored.schema import (
    Damage,
    Maybe,
    anything,
    check,
    check_part,
    is_number,
    is_text,
    need,
    one_of,
    shape_of,
)

# Each part of a movement, and how many spaces it is told besides the movement's own arguments.
_MOVEMENT_PARTS = {
    "start": 0, "allowance": 0, "step_cost": 2, "may_cross": 2, "may_enter": 1, "must_stop": 1, "may_end": 1,
    "end_cost": 1, "step": 2, "terms": 1, "empty_terms": 1, "profile": 0,
}  # fmt: skip
_TABLES = (
    "files", "positions", "clauses", "messages", "families", "kinds", "columns", "variables", "functions",
    "procedures", "movements", "actions", "offers", "endings",
)  # fmt: skip
_EFFECTS = ("base", "set", "times", "add", "at least", "at most", "forbid", "require", "waive")
_FIXED_VARIABLES = [("Player",), ("Phase",), ("number", "Player"), ("maybe list of Player",)]
_SLOTS = range(100_000)
Node = tuple[str, int]


def verify(data: dict[str, Any], limits: Limits) -> None:
    """Raise FormatError for anything wrong."""
    try:
        _Tables(data, limits).check()
        _Code(data, limits).check()
    except Damage as damage:
        raise FormatError(f"this program is damaged: {damage}") from None
    except RecursionError:
        raise FormatError("this program is damaged: it nests too deeply") from None


def _is_word(value: Any) -> bool:
    return is_text(value) and re.fullmatch(r"[^\s,()\[\]]+", value) is not None


def _is_words_or_hole(part: Any) -> bool:
    return is_text(part) or is_number(part)


def _is_labels(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(one, dict) and all(map(is_text, one.values())) for one in value.values()
    )


_NAMED = {"name": _is_word, "label": is_text}
_CODE = [anything]  # `_Code` looks inside.


class _Tables:
    def __init__(self, data: dict[str, Any], limits: Limits) -> None:
        self.data, self.limits = data, limits
        check(data, dict.fromkeys(_TABLES, [anything]) | {"enums": lambda enums: isinstance(enums, dict)})
        self.enums: dict[str, Any] = data["enums"]
        required = dict.fromkeys(("Player", "Terrain", "Direction", "Phase", "Region", "Kind", *self.enums), [_is_word])
        check_part("enums", self.enums, required)
        self.index = {table: range(len(data[table])) for table in _TABLES}

    def is_type(self, value: Any) -> bool:
        base = re.sub("^(list of |maybe ){0,20}", "", value) if is_text(value) else None
        return base in ("number", "flag", "text", "space", "piece") or base in self.enums

    def check(self) -> None:
        data, index = self.data, self.index
        need(self.enums["Player"][-3:] == ["nobody", "chance", "referee"], "lacks the fixed seats", "enums")
        need(len(self.enums["Player"]) - 3 <= self.limits.players, "has too many players", "enums")
        need(self.enums["Direction"] == list(DIRECTIONS) and bool(self.enums["Phase"]), "is incomplete", "enums")
        self.check_board()
        check(data, self.shapes() | self.rule_shapes())
        need(len(index["kinds"]) == len(self.enums["Kind"]), "does not match the kinds' names", "kinds")
        need(len(data["terrains"]) == len(self.enums["Terrain"]), "does not match their names", "terrains")
        need(len(data["colours"]) == len(self.enums["Player"]) - 3, "does not match the players", "colours")
        fixed = [(entry["type"], *entry["keys"]) for entry in data["variables"][: len(_FIXED_VARIABLES)]]
        need(fixed == _FIXED_VARIABLES, "lacks the fixed ones", "variables")
        first = [[kind for _, kind in entry["fields"]] for entry in data["messages"][:1]]
        need(first == [["Player", "text"]], "lacks the message for actions", "messages")
        for place, message in enumerate(data["messages"]):
            holes = range(len(message["fields"]))
            need(all(is_text(part) or part in holes for part in message["text"]), "lacks a field", "messages", place)
        for entry in data["variables"] + [field for family in data["families"] for field in family["fields"]]:
            check_part(entry["name"], entry["initial"], self.shape_of(entry["type"]))
        for entry in data["variables"]:
            check_part(entry["name"], entry["choices"], Maybe([self.shape_of(entry["type"].removeprefix("list of "))]))
        for column in data["columns"]:
            shape = Maybe(self.shape_of(column["type"]))
            check_part(column["name"], column["values"], (shape,) * len(index["kinds"]))

    def shape_of(self, kind: str) -> Any:
        return shape_of(kind, self.enums, self.data["board"]["terrain"], 0)

    def check_board(self) -> None:
        size = range(self.limits.spaces + 1)
        terrain, region = range(len(self.enums["Terrain"])), range(len(self.enums["Region"]))
        box = {"name": _is_word, "label": is_text, "x": is_number, "y": is_number}
        layer = {
            "name": _is_word, "label": is_text, "shape": one_of("flat", "pointy", "boxes"), "columns": size,
            "rows": size[1:], "shifted": range(2), "numbered": bool, "boxes": [box], "region": region,
        }  # fmt: skip
        check(self.data, {"board": {"layers": [layer], "terrain": [terrain], "elevation": [is_number]}})
        board = self.data["board"]
        cells = 1 + sum(entry["columns"] * entry["rows"] for entry in board["layers"])
        need(cells - 1 <= self.limits.spaces, f"has more than {self.limits.spaces:,} spaces", "board")
        need(cells == len(board["terrain"]) == len(board["elevation"]), "has the wrong size", "board")
        for entry in board["layers"]:
            whole = entry["shape"] != "boxes" or (entry["columns"], entry["rows"]) == (len(entry["boxes"]), 1)
            need(whole, "has the wrong number of boxes", "board")
        space = self.shape_of("space")
        area = {"label": is_text, "role": one_of("layer", "region", "zone"), "terrain": terrain, "spaces": [space]}
        link = {"kind": terrain, "from": space, "to": space, "both": bool, "through": [(space, space)]}
        rest = {"regions": (area,) * len(region), "marks": [(space, terrain)], "sides": [(space, space, terrain)]}
        check_part("board", board, rest | {"links": [link]})
        need(len(region) > 0, "has no regions", "board")

    def shapes(self) -> dict[str, Any]:
        """What the scenario names, and the lines and words that it shows."""
        index, kind = self.index, self.is_type
        position, family = index["positions"], index["families"]
        stored = _NAMED | {"type": kind, "initial": anything, "secret": bool}
        option = {"ruling": bool, "range": Maybe((is_number, is_number)), "choices": Maybe([anything])}
        trigger = dict.fromkeys(("name", "label", "text"), is_text) | {"ending": Maybe(is_text)}
        return {
            "title": is_text,
            "notes": [{"role": is_text, "text": is_text, "ruling": bool}],
            "labels": _is_labels,
            "colours": [Maybe(is_text)],
            "terrains": [{"role": is_text, "colour": Maybe(is_text), "symbol": Maybe(is_text), "sloping": bool}],
            "files": [is_text],
            "positions": [(index["files"], is_number, is_number)],
            "clauses": [{"label": is_text, "ruling": bool, "effect": one_of(*_EFFECTS), "position": position}],
            "messages": [{"kind": is_text, "text": [_is_words_or_hole], "fields": [(is_text, kind)]}],
            "families": [_NAMED | {"fields": [stored], "show": [is_text]}],
            "kinds": [{"family": family, "counters": Maybe(is_number), "symbol": Maybe(is_text)}],
            "columns": [{"name": _is_word, "family": family, "type": kind, "values": [anything]}],
            "variables": [stored | {"keys": [kind], "role": one_of("variable", "option", "internal")} | option],
            "endings": [_NAMED | {"ruling": bool, "result": one_of("victory", "draw", "defeat")}],
            "triggers": [trigger | {"position": position, "fired": index["variables"]}],
            "has_secrets": bool,
        }

    def rule_shapes(self) -> dict[str, Any]:
        """The code, and the tables that point into it."""
        index, kind = self.index, self.is_type
        position, clause, function = index["positions"], index["clauses"], index["functions"]
        optional, procedure = Maybe(function), Maybe(index["procedures"])
        signature = {"parameters": [(_is_word, kind, Maybe(index["families"]))], "type": kind}
        movement = {"arity": _SLOTS, "point": _SLOTS[1:], "clause": clause, "free_steps": bool}
        parameter = {
            "name": _is_word, "type": kind, "set": bool, "domain": function, "clause": clause,
            "movement": Maybe(index["movements"]), "check": optional, "limit": optional, "search": optional,
            "accepts": function, "options": optional,
        }  # fmt: skip
        legality = {"captured": _SLOTS, "gate": optional, "parameters": [parameter]}
        aids = {"advice": optional, "previews": [(is_text, function)]}
        offer = {"actions": [index["actions"]], "context": [kind], "prompt": index["messages"], "may_decline": optional}
        return {
            "functions": [{"parameters": [_SLOTS], "code": _CODE, "fast": Maybe(_CODE), "position": position}],
            "values": [_NAMED | {"function": function, "in_rules": bool} | signature],
            "procedures": [{"arity": _SLOTS, "locals": [kind], "blocks": [_CODE], "position": position}],
            "movements": [dict.fromkeys(_MOVEMENT_PARTS, optional) | movement],
            "actions": [_NAMED | legality | aids | {"effect": procedure}],
            "offers": [dict.fromkeys(("once", "optional", "always", "sealed", "secret"), bool) | offer],
            "standing": optional,
            "heading": optional,
            "main": procedure,
        }


class _Code:
    def __init__(self, data: dict[str, Any], limits: Limits) -> None:
        self.data, self.limits = data, limits
        self.fields = range(len(FIELD_TYPES) + max((len(family["fields"]) for family in data["families"]), default=0))
        self.uses: dict[Node, set[Node]] = {}
        self.owner: Node = ("", 0)
        self.slots, self.points = _SLOTS, range(0)

    def check(self) -> None:
        data = self.data
        for index, entry in enumerate(data["functions"]):
            self.start("functions", index)
            self.need(len(set(entry["parameters"])) == len(entry["parameters"]), "repeats a parameter")
            for code in (entry["code"], entry["fast"])[: 1 + (entry["fast"] is not None)]:
                self.body(code, (Usage.ANY_BODY, Usage.FUNCTION))
        for index, entry in enumerate(data["procedures"]):
            self.start("procedures", index)
            self.slots, self.points = range(len(entry["locals"])), range(1, len(entry["blocks"]))
            self.need(entry["arity"] <= len(self.slots) and bool(entry["blocks"]), "is incomplete")
            for block in entry["blocks"]:
                self.body(block, (Usage.ANY_BODY, Usage.PROCEDURE, Usage.JUMP))
        self.check_callers()
        try:
            graphlib.TopologicalSorter(self.uses).prepare()
        except graphlib.CycleError as error:
            raise Damage("calls itself", *error.args[1][0]) from None

    def start(self, table: str, index: int) -> None:
        self.owner = (table, index)
        self.uses[self.owner] = set()

    def need(self, condition: bool, problem: str) -> None:
        need(condition, problem, *self.owner)

    def calls(self, function: int | None, arguments: int) -> None:
        if function is not None:
            self.need(len(self.data["functions"][function]["parameters"]) == arguments, "calls a function wrongly")
            self.uses[self.owner].add(("functions", function))

    def runs(self, procedure: int | None, arguments: int) -> None:
        fits = procedure is None or self.data["procedures"][procedure]["arity"] == arguments
        self.need(fits, "runs a procedure wrongly")

    def check_callers(self) -> None:
        for index, entry in enumerate(self.data["movements"]):
            self.start("movements", index)
            self.need(all(entry[part] is not None for part in _MOVEMENT_PARTS if part != "profile"), "is incomplete")
            for part, extra in _MOVEMENT_PARTS.items():
                self.calls(entry[part], entry["arity"] + extra)
        for index, entry in enumerate(self.data["actions"]):
            self.start("actions", index)
            known = 1 + entry["captured"]
            self.calls(entry["gate"], known)
            for parameter in entry["parameters"]:
                for part in ("domain", "search", "options"):
                    self.calls(parameter[part], known)
                known += 1
                for part in ("check", "limit", "accepts"):
                    self.calls(parameter[part], known)
                last = parameter is entry["parameters"][-1] and parameter["type"].startswith("list of ")
                self.need(last or not parameter["set"], "has a set in the wrong place")
                self.need(parameter["set"] or parameter["options"] is not None, "is incomplete")
                if parameter["movement"] is not None:
                    self.uses[self.owner].add(("movements", parameter["movement"]))
            self.runs(entry["effect"], known + sum(part["movement"] is not None for part in entry["parameters"]))
            self.start("advice", index)
            self.calls(entry["advice"], known + (not entry["parameters"]))
            for _, function in entry["previews"]:
                self.calls(function, known)
        for index, entry in enumerate(self.data["offers"]):
            self.start("offers", index)
            self.calls(entry["may_decline"], 1)
            captured = {self.data["actions"][action]["captured"] for action in entry["actions"]}
            self.need(captured <= {len(entry["context"])}, "gives its actions the wrong context")
        for index, entry in enumerate(self.data["values"]):
            self.start("values", index)
            self.calls(entry["function"], len(entry["parameters"]))
        self.start("main", 0)
        self.calls(self.data["standing"], 1)
        self.calls(self.data["heading"], 1)
        self.runs(self.data["main"], 0)

    def body(self, code: list[Any], allowed: tuple[Usage, ...]) -> None:
        for statement in code:
            self.instruction(statement, allowed, 0, 0)
        self.need(bool(code) and INSTRUCTIONS[code[-1][0]].is_final, "runs off its end")

    def instruction(self, node: Any, allowed: tuple[Usage, ...], depth: int, loops: int) -> None:
        self.need(isinstance(node, list) and bool(node) and is_text(node[0]), "has an unknown instruction")
        name, *given = node
        self.need(name in INSTRUCTIONS and INSTRUCTIONS[name].usage in allowed, "has an unknown instruction")
        row = INSTRUCTIONS[name]
        places = list(row.operands.items())
        if places and places[-1][1] is Operand.VALUES:
            last, _ = places.pop()
            places += [(last, Operand.VALUE)] * (len(given) - len(places))
        self.need(len(places) == len(given), f"has the wrong operands for '{name}'")
        self.need(depth <= 3 * self.limits.nesting and loops <= DEEPEST_LOOPS, "nests too deeply")
        self.need(not (loops and row.usage is Usage.JUMP), "jumps out of a loop")
        for (place, kind), operand in zip(places, given, strict=True):
            inside = loops + 1 if place in row.repeats else loops
            if kind is Operand.VALUE and isinstance(operand, list):
                self.instruction(operand, (Usage.EXPRESSION,), depth + 1, inside)
            elif kind is Operand.CODE and isinstance(operand, list):
                for statement in operand:
                    self.instruction(statement, allowed, depth + 1, inside)
            else:
                self.need(self.fits(kind, operand), f"has a wrong operand for '{name}'")
            if place == row.calls:
                self.uses[self.owner].add((kind.value, operand))
        if Operand.FUNCTION in row.operands.values():
            self.calls(given[0], len(given) - 1)
        elif Operand.PROCEDURE in row.operands.values():
            self.need(isinstance(given[-1], list) and given[-1][0] == "list", "runs a procedure wrongly")
            self.runs(given[-2], len(given[-1]) - 1)

    def fits(self, kind: Operand, operand: Any) -> bool:
        if kind is Operand.VALUE:
            return operand is None or isinstance(operand, bool) or is_number(operand)
        if kind in (Operand.TEXT, Operand.CODE):
            return kind is Operand.TEXT and is_text(operand)
        fixed = {Operand.SLOT: self.slots, Operand.POINT: self.points, Operand.FIELD: self.fields}
        return type(operand) is int and operand in (fixed[kind] if kind in fixed else range(len(self.data[kind.value])))
