"""Small scenarios for the tests of the terminal, the protocol and PettingZoo."""

SKIRMISH = """
scenario "Skirmish"
players Red, Blue
terrain Grass, Wood symbol "T"
hexside River symbol "~"
passage Stair
mark Well symbol "o"
option goal: number = 2 in 1..9 "Hits to win"

board Top hex flat {
  legend { . Grass  T Wood }
  map {
    . . . .
    . . T .
    . . . .
  }
  region Grove: Wood = C2
  side River on B2 facing SE
  mark Well at D1
}
board Under hex pointy { fill Grass 3 by 2 }
board Rear boxes {
  box Camp at 0, 0
  box Depot at 1, 0
  link Stair: Camp <-> Depot
}
link Stair: Top.D3 <-> Under.A1

piece Unit {
  var asleep: flag
  var hits: number
  show asleep, hits, facing
  | kind   |
  | Knight |
  | Troll  |
}
piece Item {
  | kind |
  | Gem  |
}
place Knight for Red at Top.A1
place Knight for Blue at Top.D2
place Troll as Grendel at Under.B2
setup {
  set Grendel.asleep = yes
  for knight in Knight of Red {
    place Gem inside knight
    set knight.facing = SE
  }
}

movement walking(unit: Unit) { allowance = 2 }
action walk(unit: Unit in Unit of actor "That is not your unit", space by walking(unit)) "Walk" {
  require "Knights fear the wood": not space has Wood
  move unit along route
}
value need(target: Unit): number "The usual need" = 4
modify need by -1 "It is asleep" if target is asleep
action shoot(target: Unit) "Shoot" {
  roll 1d6 as die "the shot"
  if die >= need(target) { add 1 to target.hits }
}
action tame {
  give Grendel to actor
  set Grendel.asleep = no
}
action drain {
  clear River between Top.B2 and Top.C3
  put Wood at Top.A3
}
action divide(by: number in 0..1) { award 1 / by to actor }
action status { say "The scenario's own status" }

play { repeat { for player in players { run Turn for player } } }
phase Turn "Do your worst" { allow active to walk, shoot, tame, drain, divide, status }
ending Felled "The troll falls" if Grendel.hits >= goal: active wins scoring 1
"""

PLOTS = """
scenario "Plots"
players Ann, Bob
enum Poison: Arsenic, Hemlock
secret var chosen[player: Player]: maybe Poison
action brew(poison: Poison) {
  set chosen[actor] = poison
  roll 1d6 as die "the brewing of {poison}"
  tell actor "Your {poison} is ready"
  if die == 6 { tell actor "It is strong" }
}
action toast { say "Cheers" }
phase Plot "Choose" { allow each player to choose one of brew in secret }
play {
  run Plot
  for player in players { make player choose one of toast }
  ask referee to name(winners: set of Player in players) "Who has won?" {
    require "Somebody must win": any(winners)
    end Judged(winners)
  }
}
ending Judged(winners: set of Player) "The referee has spoken": winners wins
"""

LEDGER = """
scenario "Ledger"
players Red, Blue
terrain Wood
hexside Fence
mark Flag
passage Road
board Field hex flat { fill Open 3 by 2 }
places Town {
  | place        |
  | B1 "Oakford" |
}
piece Unit {
  var hits: number
  | kind  |
  | Guard |
}
place Guard for Red at A1
place Guard for Blue at C2
var tally: number
var visits[space: Space]: number
track tally in 0..99
action walk(unit in Unit of actor, space in neighbours(unit)) {
  move unit to space
  add 1 to visits[space]
}
action hurt(unit in Unit of actor) {
  add 1 to unit.hits
  add 1 to tally
  award 1 to actor
}
action recruit { place Guard for actor at A2 }
action build {
  put Wood at A2
  put Flag at C1
  put Fence between A1 and B1
  put Road between A1 and C1
}
action raze {
  clear Flag at C1
  clear Road between A1 and C1
}
phase Turn { allow active to walk, hurt, recruit, build, raze }
play { repeat { for player in players { run Turn for player } } }
"""

# Its boxes are drawn as territories.
SHIRES = """
scenario "Shires"
players Red, Blue
passage Road
board Realm boxes {
  box Moor at 0, 0
  box Fen at 1, 0
  box Vale at 0, 1
  box Wold at 1, 1
  link Road: Moor <-> Fen
  link Road: Moor <-> Vale
  link Road: Fen <-> Wold
  link Road: Vale <-> Wold
}
piece Unit {
  | kind |
  | Host |
}
place Host for Red at Moor
place Host for Blue at Wold
action march(unit in Unit of actor, space in neighbours(unit)) "March" { move unit to space }
ending Over "The season is over": draw
play {
  for player in players { make player choose one of march }
  end Over
}
"""
