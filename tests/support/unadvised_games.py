"""Small games of unlike kinds, none of which has any advice."""

# Cards, and no map.
MARKET = """
scenario "Market Day"
players Ann, Bob
deck Card "Cards" {
  coins: number
  | card   | copies | coins |
  | Copper | 12     | 1     |
  | Silver | 8      | 2     |
  | Gold   | 4      | 4     |
  reshuffle when empty
}
var purse[player: Player]: number
var stalls[player: Player]: number
setup { for player in players { deal 4 from Card to player } }
play {
  repeat 8 times { for player in players { run Trade for player } }
  end Dusk
}
phase Trade {
  deal 1 from Card to active
  add stalls[active] to purse[active]
  allow active to sell, burn, build, feast, gamble
}
action sell(card in Card of actor) {
  add card.coins to purse[actor]
  discard card
}
action burn(card in Card of actor) { discard card }
action build {
  require purse[actor] >= 3
  take 3 from purse[actor]
  add 1 to stalls[actor]
}
action feast {
  require purse[actor] >= 4
  take 4 from purse[actor]
  award 3 to actor
}
action gamble {
  require purse[actor] >= 1
  take 1 from purse[actor]
  roll 1d6 as die
  if die == 6 { award 2 to actor } else if die <= 3 { award -1 to actor }
}
ending Dusk "Dusk": most points wins
"""

# A race, in which nobody can harm another.
REGATTA = """
scenario "Regatta"
players Red, Blue
terrain Reef
mark Finish
board Bay hex flat {
  fill Open 16 by 7
  terrain Reef at F1..F5, K3..K7
  mark Finish at P1..P7
}
piece Boat {
  var damage: number
  | kind  |
  | Sloop |
}
setup {
  place 2 Sloop for Red at [A2, A5]
  place 2 Sloop for Blue at [A3, A6]
}
var wind: number
movement sailing(boat: Boat) {
  allowance = wind
  may_enter = not space has Reef and no(Boat at space)
}
action sail(boat in Boat of actor, space by sailing(boat)) { move boat along route }
action hoist(boat in Boat of actor) {
  roll 1d6 as die
  if die <= 2 { add 1 to boat.damage }
  if boat.damage >= 2 { remove boat }
}
play {
  repeat 30 times { for player in players { run Leg for player } }
  end Calm
}
phase Leg {
  roll 1d3 as gust
  set wind = gust + 1
  allow active to choose one of sail, hoist
}
ending Home "A boat is home" for boat in Boat where boat has Finish: boat.owner wins
ending Calm "The wind drops": draw
"""

# Areas, with armies that are only numbers.
DUCHIES = """
scenario "Duchies"
players North, South
passage Road
board Land boxes {
  box A at 0, 0
  box B at 1, 0
  box C at 2, 0
  box D at 0, 1
  box Mid at 1, 1
  box F at 2, 1
  box G at 0, 2
  box H at 1, 2
  box I at 2, 2
  link Road: A <-> B <-> C <-> F <-> Mid <-> D <-> G <-> H <-> I
  link Road: A <-> D
  link Road: B <-> Mid <-> H
  link Road: F <-> I
}
var ruler[land: Space]: Player
var armies[land: Space]: number
setup {
  for land in [A, B, C, D] { set ruler[land] = North; set armies[land] = 2 }
  for land in [F, G, H, I] { set ruler[land] = South; set armies[land] = 2 }
  set armies[Mid] = 1
}
value realm(player: Player): list of Space = land in Space where ruler[land] == player
action levy(land in realm(actor)) { add 3 to armies[land] }
action invade(from in realm(actor), to in neighbours(from)) {
  require ruler[to] != actor and armies[from] > 1
  roll 1d6 as ours
  roll 1d6 as theirs
  let loser = if ours + min(3, armies[from]) > theirs + min(3, armies[to]) then to else from
  take 1 from armies[loser]
  if armies[to] == 0 {
    set ruler[to] = actor
    set armies[to] = armies[from] - 1
    set armies[from] = 1
  }
}
phase Turn {
  if any(realm(active)) { make active choose one of levy }
  allow active to invade
}
play {
  repeat 8 times { for player in players { run Turn for player } }
  end Peace
}
ending Peace "The larger realm wins": (if count(realm(North)) > count(realm(South)) then North else South) wins
"""

# Sealed orders, and fights that come by themselves.
RAID = """
scenario "Night Raid"
players Red, Blue
mark Hill
board Moor hex flat { fill Open 11 by 7; mark Hill at F2, F6 }
piece Band {
  might: number
  var health: number = 3
  | kind   | might |
  | Spears | 2     |
  | Axes   | 3     |
}
setup {
  place 2 Spears, Axes for Red at [A2, A4, A6]
  place 2 Spears, Axes for Blue at [K2, K4, K6]
}
action step(band in Band of actor, to in within(2, band)) { move band to to }
phase Orders { allow each player to step with one sealed order for each band }
phase Clash {
  for band in Band {
    for foe in Band at neighbours(band) where foe.owner != band.owner {
      roll 1d6 as die
      if die <= band.might { take 1 from foe.health }
    }
  }
  remove (band in Band where band.health <= 0)
  for band in Band where band has Hill { award 1 to band.owner }
}
play { repeat 8 times { run Orders; run Clash }; end Dawn }
ending Dawn "Dawn": most points wins
"""

# Attacks are all declared, and then rolled. Below 2:1 nothing can happen. {setup} places the units.
SIEGE = """
scenario "Siege"
players Red, Blue
board Plain hex flat {{ fill Open 9 by 7 }}
piece Unit {{
  power: number
  var shaken: flag
  var target: Space
  | kind  | power |
  | Foot  | 4     |
  | Guard | 5     |
}}
setup {{ {setup} }}
var ruler[town: Space]: Player = Blue
when a Unit enters {{ set ruler[space] = unit.owner }}
movement marching(unit: Unit) {{
  allowance = 2
  may_enter = no(Unit at space)
}}
action march(unit in Unit of actor, space by marching(unit)) {{
  only once per phase for each unit
  move unit along route
}}
value attackers(hex: Space): list of Unit = unit in Unit where unit.target == hex
action declare(hex in (unit.space for unit in Unit of opponent(actor)),
  units: set of Unit in Unit of actor at neighbours(hex)) {{
  require any(units) and no(attackers(hex))
  limit all(unit.target == nowhere for unit in units)
  for unit in units {{ set unit.target = hex }}
}}
action fight(foe in Unit of opponent(actor) where any(attackers(foe))) {{
  let odds = sum(unit.power for unit in attackers(foe)) / foe.power
  for unit in attackers(foe) {{ set unit.target = nowhere }}
  roll 1d6 as die "Odds of {{odds}}"
  if odds >= 2 and die + odds > 5 {{
    if foe.shaken {{ place foe at reserve }} else {{ set foe.shaken = yes }}
  }}
}}
phase March {{ allow active to march }}
phase Combat {{
  allow active to declare
  while active can fight {{ make active choose one of fight }}
}}
var turn: number
play {{
  repeat 6 times {{
    add 1 to turn
    for player in players {{ run March for player; run Combat for player }}
  }}
  end Truce
}}
ending Truce "Whoever was last in the keep wins": ruler[H4] wins
"""

# A skirmish on a strip of land, for rules to be added to. Blue only waits, and strikes back at a neighbour.
MOOR = """
scenario "The Moor"
players Red, Blue
terrain Ford, Flood, Copse
mark Camp, Gate
board Land hex flat {{
  fill Open 14 by 3
  terrain Ford at G1..G3
  terrain Copse at K1
  mark Camp at A1
  mark Gate at N2
}}
piece Man {{
  might: number
  reach: number = 1
  var wounds: number
  | kind   | might | reach |
  | Prince | 2     |       |
  | Squire | 3     |       |
  | Archer | 3     | 3     |
  | Troll  | 5     |       |
}}
piece Thing {{
  | kind |
  | Idol |
}}
movement walking(man: Man) {{
  allowance = 3
  may_enter = no(Man at space) and not space has Flood
  may_end = not space has Flood
}}
action walk(man in Man of actor, space by walking(man)) {{
  only once per phase for each man
  move man along route
}}
action strike(man in Man of actor, foe in Man where foe.owner != actor and distance(man, foe) <= man.reach) {{
  only once per phase for each man
  roll 1d6 as die
  if die + man.might - (if foe has Copse then 2 else 0) >= 6 {{ add 1 to foe.wounds }}
  if distance(man, foe) == 1 and foe.might > die {{ add 1 to man.wounds }}
  for hurt in [man, foe] {{ if hurt.wounds >= 2 {{ remove hurt }} }}
}}
oblige strike "Whoever can strike must"
phase Walking {{ allow Red to walk }}
phase Fighting {{ allow Red to strike }}
play {{
  repeat {{
    run Walking
    run Fighting
    make Blue choose one of wait
  }}
}}
action wait {{ }}
{rules}
"""
