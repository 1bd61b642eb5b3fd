"""What a host sees of labels and of an option's list, which a `test` block cannot ask."""

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime import Game
from support import program

GAME = """
players Red, Blue, Green
enum Result: DR "Defender retreats", NE
option side: Player = Red in [Red, Blue] "Who attacks"
option allies: set of Player = [] in [Blue, Green] "Who helps"
option turns: number = 2 in [2, 4] "How long"
value safe(n: number): flag = yes
forbid safe "Three is unlucky" if n == 3
action pick(n in 1..3) {
  require n > 1
  require safe(n)
  let result = DR
  say "Result: {result}"
}
play { allow side to pick }
"""


def test_an_event_has_the_label_in_its_text_and_the_name_in_its_data():
    made = program(GAME)
    said = Game(made).apply("Red", "pick 2")[-1]
    assert (said.text, said.data) == ("Result: Defender retreats", {"result": "DR"})
    assert made.describe()["labels"] == {"Result": {"DR": "Defender retreats"}}


def test_a_requirement_without_a_label_still_gives_its_reasons():
    game = Game(program(GAME))
    assert [reason.label for reason in game.why_not("Red", "pick 1")] == ["The rules require that n > 1"]
    assert game.why_not("Red", "pick 3")[-1].label == "Three is unlucky"


def test_an_option_takes_what_its_list_holds():
    made = program(GAME)
    assert [option["choices"] for option in made.describe()["options"]] == [["Red", "Blue"], ["Blue", "Green"], [2, 4]]
    assert Game(made, options={"side": "Blue", "allies": "Blue+Green", "turns": 4}).to_act == ("Blue",)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("side", "nobody", "Red, Blue"),
        ("side", "Pink", "Red, Blue"),
        ("allies", "Red+Blue", "Blue, Green"),
        ("turns", 3, "2, 4"),
    ],
)
def test_an_option_refuses_anything_else(name, value, words):
    with pytest.raises(ValueError, match=f"{words}.?$"):
        Game(program(GAME), options={name: value})


def test_a_campaign_cannot_set_an_option_outside_its_list(tmp_path):
    campaign = tmp_path / "short.scn"
    chapter = "chapter Finale plays sea_king { option champion = nobody }"
    campaign.write_text(f'scn 1\ncampaign "Short"\nplayers Red, Blue\n{chapter}\n', "utf-8")
    (problem,) = build(campaign).diagnostics
    assert (problem.code, problem.span.text) == ("unknown-name", "nobody")
