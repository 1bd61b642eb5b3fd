"""Checks JSON from outside against a JSON Schema. jsonschema is slow to import, so it waits for the first check."""

from functools import cached_property
from typing import TYPE_CHECKING

from scnc.runtime.records import Json

if TYPE_CHECKING:
    from jsonschema.protocols import Validator  # type: ignore[import-untyped, unused-ignore]


class Shape:
    def __init__(self, schema: Json) -> None:
        self.schema = schema

    @cached_property
    def _validator(self) -> "Validator":
        from jsonschema import Draft202012Validator, validators  # type: ignore[import-untyped, unused-ignore]

        # JSON Schema counts 7.0 as an integer, but a float must not get into a game.
        types = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
        validator: Validator = validators.extend(Draft202012Validator, type_checker=types)(self.schema)
        return validator

    def fits(self, value: object) -> bool:
        try:
            return bool(self._validator.is_valid(value))
        except RecursionError:  # jsonschema quotes a wrong value, however deeply it is nested.
            return False

    def problem(self, value: object) -> str | None:
        """Where a value first goes wrong, and how. Each part of the schema must have a `description` of what fits."""
        try:
            error = next(self._validator.iter_errors(value), None)
        except RecursionError:
            return "it is nested too deeply"
        if error is None:
            return None
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
        if error.validator == "required":
            missing = next(name for name in error.validator_value if name not in error.instance)
            return f"{place}.{missing} is missing".removeprefix(".")
        return f"{place.removeprefix('.') or 'it'} should be {error.schema['description']}"
