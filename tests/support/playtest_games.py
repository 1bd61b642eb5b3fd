"""Small scenarios whose right answers can be worked out by hand, and bots for them."""

import os
import pathlib

RACE = """
scenario "Race"
players Red, Blue
option handicap: number = 0 in 0..6 "What the thrower must beat, less 2"
play {
  draw starter from players
  run Throw for starter
  end Won(opponent(starter))
}
phase Throw { make active choose one of throw, sulk }
action throw {
  roll 1d6 as die
  if die > 2 + handicap { end Won(actor) }
}
action sulk { require "It is not so bad": handicap == 6 }
when sulk is done "Nobody sulks" { say "Hmm" }
ending Won(winner: Player) "Somebody wins": winner wins scoring 2
"""

# The key lies away from the exit, and a wall stands between them. It gives no advice.
VAULT = """
scenario "Vault"
players Thief, Guard
hexside Wall
mark Key, Exit
board Yard hex flat {
  fill Open 16 by 12
  mark Key at A1
  mark Exit at P2
  side Wall between H1..H10 and I1..I11
}
piece Runner {
  var moved: flag
  | kind  |
  | Rogue |
}
place Rogue for Thief at F6
var unlocked: flag
movement walk(unit: Runner) {
  allowance = 2
  may_cross = not crosses(from, to, Wall)
}
action go(unit: Runner in Runner of actor, space by walk(unit)) {
  require "Once a turn": not unit.moved
  set unit.moved = yes
  move unit along route
}
phase Move {
  allow active to go
  for unit in Runner { set unit.moved = no }
}
play {
  repeat 22 times { run Move for Thief }
  end Dawn
}
once when a Runner stops in Key "The key is found" { set unlocked = yes }
ending Away "The thief gets away" for rogue in Rogue where unlocked and rogue has Exit: rogue.owner wins
ending Dawn "Dawn breaks": Guard wins
"""

FAULTY = """
scenario "Faulty"
players Red
play {
  repeat 3 times { make Red choose one of divide }
  end Over
}
action divide {
  roll 1d6 as die
  award 6 / (die - 1) to Red
}
ending Over "Over": Red wins
"""

# Whoever jumps can pace for ever, and never get out.
WELL = """
scenario "Well"
players Red
var fallen: flag
var left: flag
play { repeat { make Red choose one of jump, pace, leave } }
action jump { set fallen = yes }
action pace { set left = not left }
action leave {
  require "The walls are too high": not fallen
  end Home
}
advice jump by if fallen then 0 else 2
advice pace by 1
advice leave by 0
ending Home "Home": Red wins
"""

GUESS = """
scenario "Guess"
players Red, Blue
secret var heads: flag
play {
  roll 1d2 as coin seen by Blue
  set heads = coin == 1
  make Red choose one of call
}
action call(guess: flag) { if guess == heads { end Right } else { end Wrong } }
ending Right "Right": Red wins
ending Wrong "Wrong": Blue wins
"""


class First:
    def choose(self, game, player):
        print("thinking")
        return next(game.legal_actions(player))


class Peeker:
    """Tries each call to see which wins."""

    def __init__(self, seed):
        assert isinstance(seed, int)

    def choose(self, game, player):
        assert game.seed is None and game.history == ()
        game.apply(player, "call yes")
        return "call yes" if game.outcome.ending == "Right" else "call no"


class Rude:
    def choose(self, game, player):
        return "resign"


class Broken:
    def choose(self, game, player):
        return 1 / 0


class Fatal(First):
    """Ends its own process in mid-game, once: whoever removes the file that FATAL_FLAG names."""

    calls = 0

    def choose(self, game, player):
        Fatal.calls += 1
        flag = pathlib.Path(os.environ["FATAL_FLAG"])
        if Fatal.calls > 5:
            try:
                flag.unlink()
                os._exit(1)
            except FileNotFoundError:
                pass
        return next(game.legal_actions(player))
