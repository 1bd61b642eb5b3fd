"""A scenario with an option, dice and two endings, which is small enough to compile many times."""

DUEL = """scn 1
scenario "The Duel"
players Red, Blue
terrain Lawn
board Garden hex flat {
  legend { . Lawn }
  map {
    . . .
  }
}
piece Unit {
  var wounds: number = 0
  | kind   |
  | Fencer |
}
option reach: number = 1 in 1..3 "How far a step goes"
var blows[player: Player]: number "Blows struck"
setup {
  place Fencer for Red at A1
  place Fencer for Blue at C1
}
movement stepping(unit: Unit) {
  allowance = reach
  step_cost = 1
}
action step(unit: Unit in Unit of actor, space by stepping(unit)) "Step" { move unit along route }
action lunge(foe: Unit in Unit of opponent(actor)) "Lunge" {
  roll 1d6 as face
  add face to foe.wounds
  add 1 to blows[actor]
  if foe.wounds > 9 { remove foe }
}
phase Bout { allow active to choose one of step, lunge "Fence" }
play {
  repeat 9 times {
    for player in players { run Bout for player }
  }
  end Dusk
}
ending Felled "A fencer falls" for player in players where no(Unit of player): opponent(player) wins
ending Dusk "Night falls": draw
"""
