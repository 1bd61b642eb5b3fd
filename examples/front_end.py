"""A whole front end for any scenario: python front_end.py FILE.scn [SEED]"""

import sys

from scnc.compiler import compile_file
from scnc.runtime import Game, IllegalAction

game = Game(compile_file(sys.argv[1]), seed=int(sys.argv[2]) if len(sys.argv) > 2 else None)
while not game.over:
    player = game.to_act[0]
    for piece in game.view(player)["pieces"]:
        title = f" {piece['title']}" if "title" in piece else ""
        print(f"  {piece['name']}{title} ({piece['controller']}) at {piece['space']}")
    print(f"{player}: {game.decision(player)}")

    # An action is built one word at a time, so even a huge decision is a short list.
    action = ""
    while words := game.choices(player, action):
        print("  Choose from:", *words)
        try:
            action += " " + input(f"{player}>{action} ")
        except EOFError:
            sys.exit()

    try:
        for event in game.apply(player, action):
            print(event)
    except IllegalAction as refusal:
        print("Refused:", refusal)

print(f"Game over: {game.outcome.label}. Winners:", *game.outcome.winners or ["nobody"])
