"""Scenarios that go past a limit. Each has the code that refuses it, and a function from a folder to its text."""

GAME = """scn 1
scenario "Too much"
players Red, Blue
var hours: number
action wait "Wait" { add 1 to hours }
play { repeat { allow Red to wait } }
ending Dusk "Night falls" if hours > 5: draw
"""


def ring_of_files(folder):
    (folder / "other.scn").write_text("scn 1\nuse main\n", "utf-8")
    return GAME + "use other\n"


def chain_of_files(folder):
    for number in range(150):
        (folder / f"part{number}.scn").write_text("scn 1\n" + f"use part{number + 1}\n" * (number < 149), "utf-8")
    return GAME + "use part0\n"


def link_to_outside(folder):
    (folder.parent / "private.scn").write_text("scn 1\n", "utf-8")
    (folder / "near.scn").symlink_to(folder.parent / "private.scn")
    return GAME + "use near\n"


def doubling(first, step, levels=60):
    return first + "".join(step.format(n=level + 1, m=level) for level in range(levels))


VALUES = doubling(
    "value v0(x: number): number = x mod 2\n", "value v{n}(x: number): number = v{m}(x + 1) - v{m}(x * 2 mod 999983)\n"
)
PROCEDURES = doubling("procedure p0 { set hours = 0 }\n", "procedure p{n} {{ run p{m}; run p{m} }}\n")
PIECES = "piece Unit {\n| kind |\n| Pawn |\n}\n"

EXCESSES = {
    "17 MB of source": ("too-large", lambda _: GAME + "# padding\n" * 1_700_000),
    "a filled map of 25 million hexes": ("too-large", lambda _: GAME + "board B hex flat { fill Open 5000 by 5000 }"),
    "a drawn map of a million hexes": (
        "too-large",
        lambda _: GAME + "board B hex flat { map {\n" + (". " * 1000 + "\n") * 1000 + "} }",
    ),
    "links from every hex to every hex": (
        "too-large",
        lambda _: GAME + "passage P\nboard B hex flat { fill Open 100 by 100 }\nlink P: B <-> B",
    ),
    "65 players": ("too-large", lambda _: "scn 1\nplayers " + ", ".join(f"Side{n}" for n in range(65))),
    "30,000 pieces": ("setup-fails", lambda _: GAME + PIECES + "setup { place 30000 Pawn }"),
    "a number of a million digits": ("too-large", lambda _: GAME + "value big: number = " + "9" * 1_000_000),
    "100,000 nested brackets": (
        "too-deep",
        lambda _: GAME + "value deep: number = " + "(" * 100_000 + "1" + ")" * 100_000,
    ),
    "10,000 nested blocks": ("too-deep", lambda _: GAME + "setup { " + "if yes { " * 10_000 + "}" * 10_001),
    "values 200 deep": (
        "too-deep",
        lambda _: GAME + doubling("value v0: number = 1\n", "value v{n}: number = v{m}\n", 200),
    ),
    "files that use each other": ("use-cycle", ring_of_files),
    "files 150 deep": ("too-deep", chain_of_files),
    "a path outside the folder": ("use-outside", lambda _: GAME + 'use "../private.scn"'),
    "a symbolic link out of the folder": ("use-outside", link_to_outside),
    "values that double at each level": ("runaway", lambda _: GAME + VALUES + "setup { set hours = v60(1) }"),
    "procedures that double at each level": ("runaway", lambda _: GAME + PROCEDURES + "setup { run p60 }"),
    "a list that doubles": (
        "runaway",
        lambda _: GAME + "setup { let all = [1]; repeat 60 times { set all = all + all } }",
    ),
    "a trigger that raises its own event": (
        "trigger-cycle",
        lambda _: GAME + "event echo\nsetup { raise echo }\nwhen echo { raise echo }",
    ),
    "a trigger that raises it twice": (
        "trigger-cycle",
        lambda _: GAME + "event echo\nsetup { raise echo }\nwhen echo { raise echo; raise echo }",
    ),
    "a loop that only talks": ("runaway", lambda _: GAME + 'setup { while hours == 0 { say "Again" } }'),
}


def write_excess(name, parent):
    """Write one into a new folder, and give back its path."""
    (folder := parent / "scenario").mkdir()
    (folder / "main.scn").write_text(EXCESSES[name][1](folder) + "\n", "utf-8")
    return folder / "main.scn"
