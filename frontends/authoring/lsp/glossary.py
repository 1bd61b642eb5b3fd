"""What the words mean that the language gives, and that no file declares."""

from scnc.dsl import syntax

# What may follow a dot or `is`.
ATTRIBUTES = {
    "steps": "How many steps it has at full strength.",
    "figures": "How many figures it has at full strength.",
    "steps_left": "How many steps it has now, or 0 if it is gone.",
    "figures_left": "How many figures it has now, or 0 if it is gone.",
    "reduced": "Whether it has lost a step.",
    "spent": "Whether its own limits keep it out of every action that this phase offers it.",
    "due": "The turn that its row of the order of battle names, or 0.",
    "entry": "The spaces that its row of the order of battle names.",
    "holder": "Of a place, the player who holds it. Of a piece, the piece that it is inside.",
    "playable": "Whether the card's own requirements are met.",
    "came_from": "Where its last move began.",
    "entered_from": "Where it was before its last step.",
    "off_map": "Whether it has left the map by `move ... off the map`.",
}
PARTS_OF_DECKS = {
    "pile": "The cards that are yet to be drawn, top first.",
    "discards": "The cards that have been played or discarded.",
    "in_play": "The cards that are kept in play.",
}
PERIODS = {"phase": "The innermost phase that is running.", "game": "The whole game."}
IN_A_CARD = {"card": "The card that is being played.", "actor": "The player who plays it."}
# By the first heading of a table, the other headings that need no declaration.
PICTURE = {"picture": "A PNG, JPEG or SVG file to show on it."}
_STEPS = {"steps": "How many steps it has.", "figures": "How many figures it has."} | PICTURE
HEADINGS = {
    "kind": _STEPS,
    "unit": _STEPS
    | {"side": "Whose it is.", "starts": "A space or an area, `anywhere in` one, `turn 4`, `reduced` or a bag."},
    "card": {"copies": "How many the deck holds.", "text": "What is printed on it."} | PICTURE,
    "place": {"holder": "Who holds it as the game begins."},
}
STARTS = ("anywhere", "turn", "reduced")
PLACING = ("reduced", "steps_left", "figures_left")

# How a line is written and what it does, for its first word.
LINES: dict[type[syntax.Node], tuple[str, str]] = {
    syntax.Only: (
        "only once per phase for each unit",
        "Limits an action. Without `for each`, each player has a count.",
    ),
    syntax.Limit: ("limit march or rail to once per phase for each unit", "Limits actions, which share the count."),
    syntax.Duty: (
        'oblige attack for each target "why"',
        "The phase cannot end while some legal action would meet this.",
    ),
    syntax.WaiveByLabel: ('waive "its words" because "why" if ...', "Lifts the rule that has these words."),
    syntax.Activate: ("activate unit in units sorted by ... { }", "Takes each in order, with its controller active."),
    syntax.Preview: (
        'preview "{dice} dice"\npreview { }',
        "Runs only while a player looks at what an action would do.",
    ),
    syntax.AtOnce: ("at once { }", "Steps lost and removals take effect when the block ends."),
    syntax.Exit: ("move unit off the map", "Takes a piece out of play. It is not lost."),
    syntax.TurnOver: (
        "reduce unit by 2\nrestore unit fully\nflip unit",
        "A piece that loses its last step is removed.",
    ),
    syntax.Spend: (
        'spend 3 from gold[actor] "why not"',
        "Takes the amount. An action is refused if there is too little.",
    ),
    syntax.Deck: ('deck Command "label" { card ... }', "Cards, which are shuffled before the set-up."),
    syntax.Card: (
        'card Probe x4 "text" with orders = 2 { }',
        "Its block runs when it is played, with `card` and `actor`.",
    ),
    syntax.Reshuffle: ("reshuffle when empty", "The discards make a new pile when a card is wanted and none is left."),
    syntax.WhenEmpty: ("when empty { }", "Runs when something is to be drawn and nothing is left."),
    syntax.Bag: ("bag Pool of Block", "Pieces that are drawn at random. Fill it with `place ... inside`."),
    syntax.Deal: ("deal 5 from Command to each player", "Gives players cards from a deck, or pieces from a bag."),
    syntax.Handle: ("play card\ndiscard card", "A card that is played takes effect, and is then discarded."),
    syntax.Keep: ("keep card in play", "The card stays face up until it is discarded."),
    syntax.ShuffleIn: ("shuffle Command\nshuffle block into Pool", "Mixes a deck or a bag, with what is put back."),
    syntax.Die: ("die Battle: Hit, Hit, Flag, Miss", "A die with a face for each side. Write `roll Battle as face`."),
    syntax.Places: ("places Towns { points: number; | place | points | }", "Spaces that have values, and can be held."),
    syntax.HeldByLast: ("held by the last Unit to enter", "A place changes hands when such a piece enters it."),
    syntax.HeldBy: ("held by ...", "Says who holds `place` at any moment."),
    syntax.Track: (
        'track turn in 1..7 "label" with 3..4 "Mud"',
        "Draws a variable, a value or `points` as a row of boxes.",
    ),
    syntax.SecretFaceDown: ("secret when face down", "Others see where a face-down piece is, but nothing else of it."),
    syntax.Option: (
        'option turns: number = 8 in 1..20 "label"\nsetting hexes: number = 1 in 1..10 "label"',
        "Players choose an option for each game. A setting is fixed by `use ... with` when the scenario is built.",
    ),
    syntax.Picture: (
        'picture "map.png" with 0101 at 40, 35 and 1208 at 900, 700',
        "Lays the board over a PNG, JPEG or SVG. Hexes are fixed by two centres, in pixels. `alone` draws no grid.",
    ),
    syntax.Outlines: ('outlines from "map.svg"', "Gives each box the shape that has its name or its title."),
    syntax.Borders: (
        "link Border across borders except Alsace <-> Baden",
        "Joins the boxes that share a border, unless a link joins them already.",
    ),
    syntax.Alarm: ('warn "why" if ...\nreject "why" if ...', "A rule set's own check, which `scnc check` makes."),
}
