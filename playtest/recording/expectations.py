"""Says what an action changed, as conditions for `expect` lines."""

from collections.abc import Collection, Iterator

from scnc.compiler.tools.model import Member, Model
from scnc.runtime import Game, forms
from scnc.runtime.records import spoken

_MOST_FOR_AN_ACTION = 4


class Expectations:
    """It uses only names that the scenario's own file can see, so a rule set's private bookkeeping stays out."""

    def __init__(self, model: Model, description: forms.Description) -> None:
        self._visible = model.main.visible
        self._units = {kind.name for kind in model.box.order_of_battle}
        self._variables = [
            variable["name"]
            for variable in description["variables"]
            if variable["name"] in self._visible and _is_simple(variable["type"])
        ]
        self._attributes = {
            family["name"]: [attribute["name"] for attribute in family["attributes"] if _is_simple(attribute["type"])]
            for family in description["families"]
        }

    def of_action(
        self, before: forms.View, after: forms.View, words: Collection[str], removed: Collection[str]
    ) -> list[str]:
        """The most telling changes first: points, the pieces that the action's `words` name, and then the rest.

        A piece that leaves the view without being `removed` has only been hidden.
        """
        earlier, later = ({piece["name"]: piece for piece in view["pieces"]} for view in (before, after))
        present = [*later, *(name for name in earlier if name in removed and name not in later)]
        changed = [name for name in present if earlier.get(name) != later.get(name)]
        of_pieces = {name: list(self._of_piece(earlier.get(name), later.get(name), after)) for name in changed}
        conditions = [
            *_of_points(before, after),
            *(condition for name in changed if name in words for condition in of_pieces[name]),
            *(condition for name in changed if name not in later for condition in of_pieces[name]),
            *self._of_variables(before, after),
            *_of_places(before, after),
            *self._of_hands(before, after),
            *(condition for name in changed for condition in of_pieces[name]),
        ]
        return list(dict.fromkeys(conditions))[:_MOST_FOR_AN_ACTION]

    def of_the_end(self, game: Game) -> list[str]:
        """How the game stands: its ending, or who is to act."""
        outcome = game.outcome
        if outcome is None:
            return [f"waiting for {', '.join(game.to_act)}"]
        ending = [f"ending {outcome.ending}"] if outcome.ending in self._visible else []
        return [*ending, f"winners {', '.join(outcome.winners) or 'nobody'}"]

    def _of_piece(self, old: forms.Piece | None, new: forms.Piece | None, view: forms.View) -> Iterator[str]:
        piece = new or old
        assert piece is not None
        name = self._name_of(piece)
        has_moved = (old and old["space"]) != (new and new["space"])
        if name is None:
            if has_moved:
                yield from self._headcount(new if new and new["space"] else old, view)
        elif new is None:
            if piece["space"]:
                yield f"{name} is gone"
        else:
            if has_moved and new["space"] and not new["holder"]:
                yield f"{name} == {new['space']}"
            if old and old["kind"] and new["space"]:
                yield from self._of_condition(name, old, new)

    def _name_of(self, piece: forms.Piece) -> str | None:
        """What a test can call it. A face-down piece has a name that tells nothing, and that a test cannot use."""
        kind = piece["kind"]
        if kind is None or not isinstance(self._visible.get(kind), Member):
            return None
        if kind in self._units:
            return kind
        return piece["name"] if piece["name"].rstrip("0123456789").removesuffix("_") == kind else None

    def _headcount(self, piece: forms.Piece | None, view: forms.View) -> Iterator[str]:
        if piece and piece["space"] and not piece["holder"] and piece["family"] in self._visible:
            family, space = piece["family"], piece["space"]
            there = [
                one for one in view["pieces"] if (one["family"], one["space"], one["holder"]) == (family, space, None)
            ]
            yield f"count({family} at {space}) == {len(there)}"

    def _of_condition(self, name: str, old: forms.Piece, new: forms.Piece) -> Iterator[str]:
        if old.get("steps_left") != new.get("steps_left"):
            yield f"{name}.steps_left == {new['steps_left']}"
            return  # Its other values follow from that.
        if old["controller"] != new["controller"]:
            yield f"{name}.controller == {new['controller'] or 'nobody'}"
        for attribute in self._attributes.get(new["family"], ()):
            value = new["attributes"].get(attribute)
            if attribute in new["attributes"] and old["attributes"].get(attribute, value) != value:
                if isinstance(value, bool):
                    yield f"{name} is {attribute}" if value else f"{name} is not {attribute}"
                else:
                    yield _has_value(f"{name}.{attribute}", value)

    def _of_variables(self, before: forms.View, after: forms.View) -> Iterator[str]:
        for name in self._variables:
            if name not in before["variables"] or name not in after["variables"]:
                continue
            earlier = _entries(name, before)
            for subject, value in _entries(name, after).items():
                if subject not in earlier or earlier[subject] != value:
                    yield _has_value(subject, value)

    def _of_hands(self, before: forms.View, after: forms.View) -> Iterator[str]:
        for old, new in zip(before["piles"], after["piles"], strict=True):
            for player, hand in new.get("hands", {}).items():
                if new["name"] in self._visible and old["hands"][player]["count"] != hand["count"]:
                    yield f"count({new['name']} of {player}) == {hand['count']}"


def _of_points(before: forms.View, after: forms.View) -> Iterator[str]:
    for player, points in after["points"].items():
        if points != before["points"][player]:
            yield f"points[{player}] == {points}"


def _of_places(before: forms.View, after: forms.View) -> Iterator[str]:
    for space, holder in after["holders"].items():
        if holder != before["holders"].get(space):
            place = f"({space})" if space.isdigit() else space  # Or the dot would read as a decimal point.
            yield f"{place}.holder == {holder or 'nobody'}"


def _is_simple(type_name: str) -> bool:
    """Whether its values are written in a view as they are in a rule."""
    return type_name.removeprefix("maybe ") not in ("text", "piece") and " of " not in type_name


def _entries(name: str, view: forms.View) -> dict[str, forms.Value]:
    """A variable's value, or its value for each player."""
    value = view["variables"][name]
    if not isinstance(value, list):
        return {name: value}
    entries = (entry for entry in value if isinstance(entry, dict) and len(entry["key"]) == 1)
    return {f"{name}[{entry['key'][0]}]": entry["value"] for entry in entries if entry["key"][0] in view["points"]}


def _has_value(subject: str, value: forms.Value) -> str:
    if isinstance(value, bool):
        return subject if value else f"not {subject}"
    return f"{subject} is none" if value is None else f"{subject} == {spoken(value)}"
