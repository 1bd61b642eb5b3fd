"""Small games of cards and blocks, written as a designer plainly would. Each has one way of keeping a secret."""

_START = """\
scn 1
scenario "Cards and blocks"
players Red, Blue
board Land boxes { box Camp; box Field }
var gold[player: Player]: number in 0..9 = 2
ending Over "Time": most points wins
"""

_DECK = """
deck Plot {
  worth: number = 1
  reshuffle when empty
  card Tax x2 "Raise taxes" with worth = 2 { add card.worth to gold[actor] }
  card Bribe "Buy a vote" { require "You need gold": gold[actor] >= 1; spend 1 from gold[actor]; award 1 to actor }
  card Raid "Choose a target" { ask actor to raid(space in [Camp, Field]) { say "A raid on {space}" } }
  card Snow "It stays" { keep card in play }
}
value wealth(player: Player): number = sum(card.worth for card in Plot of player)
value price(card: Plot): number = card.worth
setup { deal 2 from Plot to each player }
"""

_BLOCKS = """
secret piece Block {
  rating: number
  show rating
  | kind   | rating          |
  | Edward | 3 then 2 then 1 |
  | Levy   | 2 then 1        |
}
bag Pool of Block
value might(block: Block): number = block.rating + block.steps_left
action muster {
  require any(Pool)
  draw block from Pool for actor
  ask actor to station(space in [Camp, Field]) { place block at space }
}
action winter(block in Block of actor) { shuffle block into Pool }
"""

_LORDS = """
secret piece Lord {
  rating: number
  | unit      | side | rating          | starts           |
  | "Wallace" | Blue | 4 then 2 then 1 | anywhere in Land |
  | "Bruce"   | Blue | 3 then 1        | anywhere in Land |
  | "Comyn"   | Blue | 2               | anywhere in Land |
  | "Edward"  | Red  | 4 then 3        | Camp             |
  | "Percy"   | Red  | 2 then 1        | Field, reduced   |
}
value might(lord: Lord): number = lord.rating
action strike(lord in Lord of opponent(actor)) { reduce lord }
action rebuild(lord in Lord of actor) { only once per Turn for each lord; spend 1 from gold[actor]; restore lord fully }
action march(lord in Lord of actor, space in Land where lord != space) { move lord to space }
action about_turn(lord in Lord of actor where lord.steps == 2) { flip lord }
forbid may_stand(unit, space) "The box is full" if count(Lord at space) > 4
action parade(lord in Lord of actor) { reveal lord to opponent(actor) }
"""


def _turns(actions):
    return f"""
phase Turn {{ repeat 2 times {{ always allow active to choose one of {actions} }} }}
play {{ repeat 6 times {{ for player in players {{ run Turn for player }} }}; end Over }}
"""


_HANDS = """
action use_card(card in Plot of actor) { play card; deal 1 from Plot to actor }
action bury(card in Plot of actor) { shuffle card into Plot; deal 1 from Plot to actor }
action hand_over(card in Plot of actor) { give card to opponent(actor) }
action spy { reveal top 1 of Plot to actor; discard Plot.in_play }
action search { deal Tax from Plot to actor }
action steal {
  require any(Plot of opponent(actor))
  draw card from (Plot of opponent(actor)) seen by actor
  give card to actor
}
action salvage(card in Plot.discards) { give card to actor }
"""

_SEALED = """
action use_card(card in Plot of actor) { play card; deal 1 from Plot to actor }
action throw(card in Plot of actor) { discard card; deal 1 from Plot to actor }
phase Turn { allow each player to choose one of use_card, throw; discard Plot.in_play }
play { repeat 8 times { run Turn }; end Over }
"""

_SKIRMISH = """
setup { place Edward, 3 Levy inside Pool }
action starve(block in Block of actor) { reduce block }
action feed(block in Block of actor) { restore block }
action look { reveal Pool to actor }
action fight { for block in Block at Field { reveal block; reduce block; if block.in_play { hide block } } }
"""

_MIXED = "setup { place Edward, Levy for Red inside Pool; place 2 Levy for Blue inside Pool }\n"

# What a card decides is no secret once it has been played.
_ORDERS = """
deck Orders {
  cost: number = 1
  reshuffle when empty
  card Probe x3 "One move" { spend card.cost - 1 from gold[actor]; run Manoeuvre }
  card Push x2 "Two moves" with cost = 2 { run Manoeuvre; run Manoeuvre }
}
deck Weather {
  reshuffle when empty
  card Rain "No move"
  card Sun x2 "A free move"
}
setup { deal 1 from Orders to each player }
action step(space in [Camp, Field]) { say "A step to {space}" }
action order(card in Orders of actor) {
  play card
  if card.cost > 1 { run Manoeuvre }
  deal 1 from Orders to actor
}
when a Orders card is played if card is Push { run Manoeuvre }
phase Manoeuvre { allow active to choose one of step }
phase Turn {
  draw sky from Weather
  if sky is Sun { run Manoeuvre }
  make active choose one of order
}
play { repeat 6 times { for player in players { run Turn for player } }; end Over }
"""

GAMES = {
    "cards that give orders": _START + _ORDERS,
    "hands": _START + _DECK + _HANDS + _turns("use_card, bury, hand_over, spy, search, steal, salvage"),
    "sealed cards": _START + _DECK + _SEALED,
    "blocks": _START + _BLOCKS + _SKIRMISH + _turns("muster, winter, starve, feed, look, fight"),
    "two sides in a bag": _START + _BLOCKS + _MIXED + _turns("muster, winter"),
    "named units": _START + _LORDS + _turns("strike, rebuild, march, about_turn, parade"),
}
