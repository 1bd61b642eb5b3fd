"""Reads the titles in a typed line, such as `fire Rifle squad 1 Guards`, as the names that the game takes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from scnc.frontends.playing.sitting.names import Refusal
from scnc.runtime.records import folded

_TOKEN = re.compile(r'"[^"]*"|[\[\]]|[^\s,()\[\]"]+')
_LATEST_SET = 16  # The last word of an action at which a set is looked for.
_Key = tuple[str, ...]
_Reading = tuple[str, int]  # A name, and how many of the typed words its title takes.
Choices = Callable[[str], Sequence[str]]


def _key(title: str) -> _Key:
    return tuple(_TOKEN.findall(folded(title).replace('"', " ")))


class Titled:
    """`pieces` and `others` give a title for each name. Of pieces with one title, the earliest is meant."""

    def __init__(self, pieces: Mapping[str, str], others: Mapping[str, str]) -> None:
        self._pieces = pieces
        self._names: dict[_Key, list[str]] = defaultdict(list)
        for name, title in (*pieces.items(), *others.items()):
            # `Levy` alone will do for `Levy #7`, as long as only one is on offer.
            for key in {_key(title), _key(title.partition(" #")[0])}:
                self._names[key].append(name)
        self._longest = max(map(len, self._names), default=0)

    def _readings(self, tokens: Sequence[str]) -> Iterator[_Reading]:
        """Each name that these tokens could begin with. Longer titles come first."""
        if tokens[0].startswith('"'):
            yield from ((name, 1) for name in self._names.get(_key(tokens[0]), ()))
            return
        for length in range(len(tokens), 0, -1):
            yield from ((name, length) for name in self._names.get(tuple(map(folded, tokens[:length])), ()))

    def names(self, text: str) -> list[str]:
        """The words of a command such as `look`, where anything may be named."""
        return self._read(_TOKEN.findall(text), [], lambda _: ())

    def action(self, line: str, choices: Choices) -> str:
        """What is on offer at each word settles what a title means. A number picks from the pieces as listed."""
        tokens = _TOKEN.findall(line)
        if not tokens or not self._names:
            return line
        return " ".join(self._read(tokens[1:], tokens[:1], choices))

    def _read(self, tokens: list[str], words: list[str], choices: Choices) -> list[str]:
        at = 0
        while at < len(tokens):
            readings = list(self._readings(tokens[at : at + max(1, self._longest)]))
            word, length = tokens[at], 1
            if readings or word.isdecimal():
                word, length = self._meant(word, readings, _opened(words, choices), choices)
            words.append(word)
            at += length
        return words

    def _meant(self, token: str, readings: list[_Reading], said: list[str], choices: Choices) -> _Reading:
        offered = choices(" ".join(said))
        if fitting := [reading for reading in readings if reading[0] in offered]:
            alike = dict.fromkeys(self._pieces.get(name, name) for name, length in fitting if length == fitting[0][1])
            if len(alike) > 1:
                raise Refusal(f"Say which you mean: {' or '.join(alike)}")
            return fitting[0]
        if folded(token) in map(folded, offered):
            return token, 1
        # What is not on offer is still named, so that the refusal can give the rule against it.
        return readings[0] if readings else (self.numbered(said, choices).get(token, token), 1)

    def numbered(self, said: Sequence[str], choices: Choices) -> dict[str, str]:
        """The pieces that may follow, one for each title, by number. Empty unless some have titles.

        Within a set, each keeps the number that it had at the opening bracket.
        """
        last_bracket = max((place for place, word in enumerate(said) if word in ("[", "]")), default=0)
        is_in_set = bool(said) and said[last_bracket] == "["
        offered = choices(" ".join(said))
        listed = choices(" ".join(said[: last_bracket + 1])) if is_in_set else offered
        if not any(word in self._pieces for word in listed):
            return {}
        earliest = {self._pieces.get(word, word): word for word in reversed(offered)}
        titles = dict.fromkeys(self._pieces.get(word, word) for word in listed if word != "]")
        return {str(number): earliest[title] for number, title in enumerate(titles, 1) if title in earliest}


def _opened(words: list[str], choices: Choices) -> list[str]:
    """These words, with the bracket of a set put in if it was left out."""
    for place in range(1, min(len(words), _LATEST_SET) + 1):
        if words[place : place + 1] != ["["] and "[" in choices(" ".join(words[:place])):
            return [*words[:place], "[", *words[place:]]
    return words
