"""What the fuzzers feed, and what must hold: a result or a clear refusal, never a traceback.

tests/compiler/test_fuzz.py runs these briefly. For a longer, coverage-guided run, install atheris and use
    python tests/support/fuzzing.py TARGET -max_total_time=600
where TARGET is syntax, bytes, words, program or save. A folder after it gives samples to start from.
"""

import contextlib
import functools
import json
import random
import re
import sys
from pathlib import Path

with contextlib.ExitStack() as stack:
    if __name__ == "__main__":
        import atheris

        stack.enter_context(atheris.instrument_imports(include=["scnc"]))
    import scnc.compiler.analysis  # noqa: F401
    from scnc.compiler.pipeline import build
    from scnc.dsl.parser import parse
    from scnc.dsl.source import Source, decode, unfit
    from scnc.playtest.bots import random_action
    from scnc.runtime import FormatError, Game, IllegalAction, Program, RuleError
    from scnc.runtime.limits import Limits

TESTS = Path(__file__).parents[1]
MISTAKES = TESTS / "compiler" / "mistakes"
LIMITS = Limits(steps=50_000, spaces=2_000, pieces=200)
# A damaged Program can be well formed and yet offer a choice that it then refuses. No loader could know.
REFUSALS = (FormatError, RuleError, IllegalAction)
ODD_VALUES = (None, True, -1, 0, 1, 2, 3, 7, 2**53, 1.5, "", "local", "\ud800", [], [0], [[]], ["local", 0], {})


@functools.cache
def samples():
    """Files that between them use most of the language, each as its words, and the folder that it is in."""
    paths = [*sorted(MISTAKES.glob("*.scn")), *sorted((TESTS / "language").glob("*.scn")) * 5]
    texts = [(path.parent, path.read_text("utf-8").split("\ntest ")[0]) for path in paths]
    rules = (MISTAKES / "rules" / "skirmish.scn").read_text("utf-8").replace("rules ", "scenario ", 1)
    duel = re.sub("(?m)^(scn|rules|use|public) .*", "", (MISTAKES / "rules" / "duel.scn").read_text("utf-8"))
    texts += [(MISTAKES, rules + duel)] * 20
    return [(folder, re.findall(r'"[^"\n]*"|\w+|\s+|\S', text)) for folder, text in texts]


def check_text(text, folder=MISTAKES):
    compilation = build(folder / "fuzzed.scn", text, with_tests=True, limits=LIMITS)
    for problem in compilation.diagnostics:
        assert problem.render(colour=True) and json.dumps(problem.to_json())
    assert (compilation.program is None) == any(problem.severity == "error" for problem in compilation.diagnostics)
    if compilation.program:
        Program.loads(compilation.program.dumps(), limits=LIMITS)


def check_syntax(data):
    """The tokenizer and the parser alone, which take a fraction of the time of a whole check."""
    if not unfit(data):
        assert all(problem.render(colour=False) for problem in parse(Source("fuzzed.scn", decode(data))).diagnostics)


def check_bytes(data):
    if not unfit(data):
        check_text(decode(data))


def check_words(data):
    """A sample, in which each five bytes drop, swap or borrow a word or a line."""
    folder, words = samples()[int.from_bytes(data[:2], "big") % len(samples())]
    words = list(words)
    for start in range(2, min(len(data), 32) - 4, 5):
        way, place, pick = data[start], *(int.from_bytes(data[at : at + 2], "big") for at in (start + 1, start + 3))
        other = samples()[pick % len(samples())][1] if way & 8 else words
        place, word = place % len(words), other[pick % len(other)]
        if way % 8 < 4:
            # A name for a name or a number for a number gets past the parser, and so reaches the later stages.
            sort = (str.isdigit, str.istitle, str.istitle, str.islower)[way % 4]
            places, alike = [at for at, each in enumerate(words) if sort(each)], [*filter(sort, other)]
            if places and alike:
                words[places[place % len(places)]] = alike[pick % len(alike)]
        elif way % 8 == 4:
            words.append("\n" + (lines := "".join(other).split("\n"))[place % len(lines)])
        else:
            words[place] = ("", word, f"{words[place]} {word}")[way % 8 - 5]
    check_text("".join(words), folder)


@functools.cache
def stored(what):
    text = (MISTAKES / "key_behind_its_own_door.scn").read_text("utf-8") + (
        "place Knight, Eagle for Blue at [B1, E1]\nsecret var plan[player: Player]: list of Space\n"
        'when Turn starts { ask active to plot(space in Field) "Plot" in secret { add space to plan[actor] } }\n'
    )
    program = build(MISTAKES / "stored.scn", text, analyse=False).require_program()
    game = Game(program, seed=1)
    play(game, 5)
    return program.dumps() if what == "program" else game.save()


def play(game, decisions):
    chance = random.Random(0)
    for _ in range(decisions):
        if game.over:
            break
        seat = game.to_act[0]
        json.dumps(game.view(seat))
        if not game.choices(seat):
            break
        game.apply(seat, random_action(game, seat, chance))


def damaged(text, data):
    """JSON in which each four bytes replace, drop or repeat one part."""
    tree, places = json.loads(text), []
    for node in (pending := [tree]):
        keys = list(node) if isinstance(node, dict) else range(len(node))
        places += [(node, key) for key in keys]
        pending += [node[key] for key in keys if isinstance(node[key], dict | list)]
    for start in range(0, min(len(data), 16) - 3, 4):
        (node, key), way, pick = (
            places[int.from_bytes(data[start : start + 2], "big") % len(places)],
            *data[start + 2 : start + 4],
        )
        with contextlib.suppress(LookupError):
            if way % 4 == 0:
                del node[key]
            elif way % 4 == 1 and type(node[key]) is int:
                node[key] += pick % 5 - 2
            else:
                source, place = places[pick * way % len(places)]
                node[key] = json.loads(
                    json.dumps(ODD_VALUES[pick % len(ODD_VALUES)] if way % 4 == 2 else source[place])
                )
    return json.dumps(tree)


def check_program(data):
    with contextlib.suppress(*REFUSALS):
        program = Program.loads(damaged(stored("program"), data), limits=LIMITS)
        json.dumps(program.describe())
        try:
            game = Game(program, seed=1)
        except ValueError as error:
            assert "cannot be played by itself" in str(error)
        else:
            play(game, 6)


def check_save(data):
    with contextlib.suppress(*REFUSALS):
        game = Game.restore(damaged(stored("save"), data), limits=LIMITS)
        list(game.events(None))
        play(game, 4)
        game.save()


TARGETS = {
    "syntax": check_syntax,
    "bytes": check_bytes,
    "words": check_words,
    "program": check_program,
    "save": check_save,
}

if __name__ == "__main__":
    # These read a few bytes as a list of changes, so longer inputs would add nothing and shorter ones do little.
    length = ["-len_control=0", "-max_len=32"] if sys.argv[1] in ("words", "program", "save") else []
    atheris.Setup([sys.argv[0], *length, *sys.argv[2:]], TARGETS[sys.argv[1]])
    atheris.Fuzz()
