"""The settings that `--set` asks for, when it gives an option several values."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping

_MOST_SETTINGS = 200


def sweep(settings: Mapping[str, str]) -> list[dict[str, str]]:
    """Every combination of values, where each option's are written `a,b,c` or `1..4`."""
    choices = [list(itertools.islice(_values(name, text), _MOST_SETTINGS + 1)) for name, text in settings.items()]
    if math.prod(map(len, choices)) > _MOST_SETTINGS:
        raise ValueError(f"A sweep may have at most {_MOST_SETTINGS} combinations of values")
    return [dict(zip(settings, values, strict=True)) for values in itertools.product(*choices)]


def _values(name: str, text: str) -> Iterator[str]:
    for part in dict.fromkeys(part.strip() for part in text.split(",")):
        ends = re.fullmatch(r"(-?[0-9]{1,15})\.\.(-?[0-9]{1,15})", part)
        if ends is None:
            yield part
            continue
        low, high = int(ends[1]), int(ends[2])
        if low > high:
            raise ValueError(f"option {name}: write the smaller number first in {part}")
        yield from map(str, range(low, high + 1))
