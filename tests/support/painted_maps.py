"""A model of a painted map that shares nothing with the painter, and seeded strokes to try on both.

A space is (board, column, row), or (board, name) for a box.
"""

import pickle
import re
from collections import Counter
from pathlib import Path

from scnc.frontends.authoring.painting import strokes

MAPS = Path(__file__).with_name("maps")


class Map:
    """What a description and a view say, in sets and dictionaries that a stroke can change directly."""

    def __init__(self, description, pieces=()):
        self.boards = {
            layer["name"]: {key: layer[key] for key in ("shape", "columns", "rows", "shifted", "numbered")}
            for layer in description["layers"]
        }
        self.features = {entry["name"]: entry for entry in description["terrains"]}
        self.terrain, self.heights, self.marks, space_of = {}, {}, set(), {}
        for layer in description["layers"]:
            for entry in layer["spaces"]:
                place = (entry["name"],) if layer["shape"] == "boxes" else (entry["column"], entry["row"])
                space = space_of[entry["name"]] = (layer["name"], *place)
                self.terrain[space], self.heights[space] = entry["terrain"], entry["elevation"]
                self.marks |= {(mark, space) for mark in entry["marks"]}
        self.roles = {region["name"]: region["role"] for region in description["regions"]}
        self.areas = {(one["name"], space_of[name]) for one in description["regions"] for name in one["spaces"]}
        self.sides = {self.side(s["terrain"], space_of[s["atop"]], space_of[s["below"]]) for s in description["sides"]}
        self.links = {
            self.link(link["terrain"], space_of[link["from"]], space_of[link["to"]], link["both"])
            for link in description["links"]
        }
        # Only a whole Program tells of these. A place is (title, space, table, points).
        self.units = {kind["name"]: kind["side"] for kind in description.get("kinds", ()) if kind["side"]}
        self.kinds = {kind["name"] for kind in description.get("kinds", ())}
        self.places = {
            (
                row["title"],
                space_of[row["space"]],
                table["name"] if row["values"] else None,
                row["values"].get("points"),
            )
            for table in description.get("places", ())
            for row in table["spaces"]
        }
        self.pieces = Counter((p["kind"], p["owner"], space_of[p["space"]]) for p in pieces or () if p["space"])

    def side(self, feature, atop, below):
        look = self.features[feature]
        is_level = look["symbol"] in ("-", ":", "+", "=", "H") and not look["sloping"]
        return (feature, *(sorted((atop, below)) if is_level else (atop, below)))

    @staticmethod
    def link(kind, start, end, both):
        return (kind, *(sorted((start, end), key=str) if both else (start, end)), both)

    def facts(self):
        hexes = {name: board for name, board in self.boards.items() if board["shape"] != "boxes"}
        parts = ("terrain", "heights", "marks", "areas", "sides", "links")
        return {"boards": hexes, "features": set(self.features)} | {part: getattr(self, part) for part in parts}

    def named(self, role):
        return [name for name, entry in self.features.items() if entry["role"] == role and "#" not in name]

    def label(self, space):
        if len(space) == 2:
            return space[1]
        board, (_, column, row) = self.boards[space[0]], space
        if board["numbered"]:
            return f"{column + 1:02}{row + 1:02}"
        return f"{'' if column < 26 else chr(64 + column // 26)}{chr(65 + column % 26)}{row + 1}"

    def space(self, board, label):
        if self.boards[board]["shape"] == "boxes":
            return board, label
        if self.boards[board]["numbered"]:
            return board, int(label[:2]) - 1, int(label[2:]) - 1
        letters, row = re.fullmatch(r"([A-Z]+)(\d+)", label).groups()
        return board, sum(26**power * (ord(c) - 64) for power, c in enumerate(letters[::-1])) - 1, int(row) - 1

    def around(self, space):
        """Clockwise or anticlockwise, holes included, with None for what is off the map."""
        name, column, row = space
        board = self.boards[name]
        line, along = (column, row) if board["shape"] == "flat" else (row, column)
        up = along if line % 2 == board["shifted"] else along - 1
        ring = [(line, along - 1), (line + 1, up), (line + 1, up + 1), (line, along + 1), (line - 1, up + 1)]
        cells = [cell if board["shape"] == "flat" else cell[::-1] for cell in [*ring, (line - 1, up)]]
        return [(name, x, y) if 0 <= x < board["columns"] and 0 <= y < board["rows"] else None for x, y in cells]

    def lose(self, lost):
        for space in lost:
            del self.terrain[space], self.heights[space]
        for part in ("marks", "areas", "sides", "links"):
            setattr(self, part, {fact for fact in getattr(self, part) if lost.isdisjoint(fact)})

    def shift(self, board, left, top):
        def moved(part):
            is_ours = isinstance(part, tuple) and part[0] == board
            return (board, part[1] + left, part[2] + top) if is_ours else part

        for part in ("terrain", "heights"):
            setattr(self, part, {moved(space): value for space, value in getattr(self, part).items()})
        for part in ("marks", "areas", "sides", "places"):
            setattr(self, part, {tuple(map(moved, fact)) for fact in getattr(self, part)})
        self.links = {self.link(*map(moved, link)) for link in self.links}
        self.pieces = Counter({tuple(map(moved, piece)): count for piece, count in self.pieces.items()})
        self.boards[board]["shifted"] ^= (left if self.boards[board]["shape"] == "flat" else top) % 2

    def follow(self, real, names):
        """Takes from the real map whatever the text works out from other things."""
        for part in ("marks", "areas", "sides", "links"):
            own = {fact for fact in getattr(self, part) if fact[0] not in names}
            setattr(self, part, own | {fact for fact in getattr(real, part) if fact[0] in names})

    def after(self, stroke, real):
        """`real` is asked only for what the painter is free to choose: a new hex's terrain, or the piece on top."""
        new, board = pickle.loads(pickle.dumps(self)), getattr(stroke, "board", None)
        cells = {self.space(board, label) for label in getattr(stroke, "spaces", ())}
        spaces = cells & self.terrain.keys()
        pairs = [tuple(self.space(board, label) for label in pair) for pair in getattr(stroke, "sides", ())]
        pairs = [pair for pair in pairs if set(pair) <= self.terrain.keys()]
        match stroke:
            case strokes.NewBoard(shape="boxes"):
                new.boards[stroke.words] = {"shape": "boxes"}
                new.add({(stroke.words, f"{stroke.words}1")}, "Open")
            case strokes.NewBoard():
                size = {"columns": stroke.columns, "rows": stroke.rows}
                new.boards[stroke.words] = {"shape": stroke.shape, "shifted": 1, "numbered": stroke.numbered} | size
                new.add(new.cells(stroke.words), real.terrain[stroke.words, 0, 0])
            case strokes.NewFeature():
                new.features[stroke.words] = {"role": stroke.role, "symbol": stroke.symbol, "sloping": stroke.sloping}
            case strokes.Resize():
                new.boards[board] |= {"columns": stroke.columns, "rows": stroke.rows}
                new.shift(board, stroke.left, stroke.top)
                old = {(board, column + stroke.left, row + stroke.top) for _, column, row in self.cells(board)}
                new.lose((old - new.cells(board)) & new.terrain.keys())
                if gained := new.cells(board) - old:
                    new.add(gained, real.terrain[min(gained)])
            case strokes.Terrain():
                new.add(cells, stroke.terrain)
            case strokes.Remove():
                new.lose(spaces)
            case strokes.Heights():
                new.heights |= dict.fromkeys(spaces, stroke.height)
            case strokes.Area() | strokes.NewArea():
                name = stroke.name if isinstance(stroke, strokes.Area) else stroke.words
                if new.roles.setdefault(name, getattr(stroke, "role", None)) == "region":
                    new.areas -= {(one, space) for one in new.roles if new.roles[one] == "region" for space in spaces}
                new.areas |= {(name, space) for space in spaces}
            case strokes.EraseAreas():
                new.areas -= {(name, space) for name in stroke.names for space in spaces}
            case strokes.Marks():
                new.marks |= {(stroke.mark, space) for space in spaces}
            case strokes.EraseMarks():
                new.marks -= {(name, space) for name in stroke.names for space in spaces}
            case strokes.Sides() | strokes.Road():
                for atop, below in pairs:
                    if self.features[stroke.feature]["sloping"] and self.heights[atop] < self.heights[below]:
                        atop, below = below, atop
                    new.sides.discard(self.side(stroke.feature, below, atop))
                    new.sides.add(self.side(stroke.feature, atop, below))
            case strokes.EraseSides():
                new.sides -= {(name, *way) for name in stroke.names for pair in pairs for way in (pair, pair[::-1])}
            case strokes.Link() | strokes.EraseLinks():
                ends = [self.space(spot.board, spot.space) for spot in (stroke.start, stroke.end)]
                kind = getattr(stroke, "kind", None)
                new.links -= {link for link in self.links if set(link[1:3]) == set(ends) and kind in (None, link[0])}
                if kind:
                    new.links.add(self.link(kind, *ends, stroke.both))
            case strokes.NewBox():
                new.add({(board, stroke.words)}, stroke.terrain or "Open")
            case strokes.Place():
                space, title = self.space(stroke.at.board, stroke.at.space), stroke.title or None
                if stroke.rows and not title:  # A row that gives a region of one hex goes by the region's name.
                    title = next((one for one, at, *_ in real.places if (one, at) in self.areas and at == space), None)
                new.places = {place for place in self.places if place[1] != space}
                new.places |= {(title, space, row.table, int(dict(row.cells)["points"])) for row in stroke.rows}
                if title and not stroke.rows:
                    new.places.add((title, space, None, None))
            case strokes.NewKind():
                new.kinds.add(stroke.words)
            case strokes.Piece() if side := real.units.get(stroke.kind):  # There is only one of a named unit.
                new.pieces -= Counter(piece for piece in self.pieces if piece[0] == stroke.kind)
                new.pieces[stroke.kind, side, self.space(stroke.at.board, stroke.at.space)] = 1
            case strokes.Piece():
                new.pieces[stroke.kind, stroke.owner, self.space(stroke.at.board, stroke.at.space)] += 1
            case strokes.MovePiece() | strokes.ErasePiece():
                spot = getattr(stroke, "at", None) or stroke.start
                gone = [piece for piece in self.pieces - real.pieces if piece[2] == self.space(spot.board, spot.space)]
                assert gone, "no piece has left that space"
                new.pieces -= Counter(gone[:1])
                if isinstance(stroke, strokes.MovePiece):
                    new.pieces[(*gone[0][:2], self.space(stroke.end.board, stroke.end.space))] += 1
        return new

    def cells(self, name):
        board = self.boards[name]
        return {(name, column, row) for column in range(board["columns"]) for row in range(board["rows"])}

    def add(self, spaces, terrain):
        self.terrain |= dict.fromkeys(spaces, terrain)
        self.heights = dict.fromkeys(spaces, 0) | self.heights


class Hand:
    """Makes strokes as a designer might: blobs, runs along hexsides, and erasures where there is something to erase."""

    def __init__(self, random, kinds, players, tables=(), charts=()):
        """`tables` are of places with points."""
        self.random, self.kinds, self.players, self.made = random, kinds, players, 0
        self.tables, self.charts = tables, charts

    def stroke(self, painted):
        self.map = painted
        if not painted.boards:
            return self.new_board()
        while True:
            self.at = self.random.choice(sorted(painted.terrain, key=str))
            self.board = self.at[0]
            own = (self.side, self.side, self.road, self.erase_sides, self.erase_sides, self.heights, self.resize)
            shared = (self.terrain, self.area, self.area, self.new_area, self.erase_areas, self.mark, self.erase_marks)
            rarer = (self.remove, self.link, self.erase_links, self.piece, self.lift_piece, self.new_thing)
            maker = self.random.choice((*(own if len(self.at) == 3 else (self.box,) * 3), *shared, *rarer, self.place))
            try:
                return maker()
            except IndexError:  # There is nothing of that sort to choose from yet.
                continue

    def pick(self, items):
        return self.random.choice(sorted(items, key=str))

    def name(self):
        self.made += 1
        return f"Made{chr(65 + self.made // 26)}{chr(97 + self.made % 26)}"

    def spot(self, space):
        return strokes.Spot(space[0], self.map.label(space))

    def blob(self, start=None, most=14):
        spaces = [start or self.at]
        for _ in range(self.random.randrange(most) if len(spaces[0]) == 3 else 0):
            spaces.append(self.pick([*filter(None, self.map.around(self.random.choice(spaces[-3:])))]))
        if len(spaces[0]) == 3 and most > 10 and self.random.random() < 0.3:
            spaces += [self.pick(self.map.cells(spaces[0][0])) for _ in range(12)]
        return tuple(map(self.map.label, spaces))

    def labelled(self, sides):
        once = {frozenset(side): side for side in sides if all(side)}
        return tuple(tuple(map(self.map.label, side)) for side in once.values())

    def run(self, atop, below):
        """From corner to corner, turning left or right at each."""
        sides = []
        for _ in range(self.random.randint(1, 9)):
            if not (atop and below):
                break
            sides.append((atop, below))
            ring = self.map.around(atop)
            ahead = ring[(ring.index(below) + 1) % 6]
            atop, below = self.random.choice(((atop, ahead), (ahead, below)))
        return self.labelled(sides)

    def terrain(self):
        return strokes.Terrain(self.board, self.pick(self.map.named("terrain")), self.blob())

    def remove(self):
        return strokes.Remove(self.board, self.blob(most=3))

    def heights(self):
        return strokes.Heights(self.board, self.random.choice((0, 0, 1, 2, -1, 12)), self.blob())

    def resize(self):
        old = [self.map.boards[self.board][key] for key in ("columns", "rows")]
        size = [max(3, count + self.random.randint(-1, 2)) for count in old]
        first = (self.random.choice((0, new - count, 1)) for new, count in zip(size, old, strict=True))
        return strokes.Resize(self.board, *size, *first)

    def place(self):
        space = self.pick(self.map.places)[1] if self.map.places and self.random.random() < 0.6 else self.at
        cells = (("points", str(self.random.randint(0, 12))),)
        rows = tuple(strokes.Row(table, cells) for table in self.tables if self.random.random() < 0.5)
        return strokes.Place(self.spot(space), self.pick(("", "Ashby", 'The "Bull" | #2')), rows)

    def area(self):
        return strokes.Area(self.board, self.pick({name for name, _ in self.map.areas}), self.blob())

    def new_area(self):
        return strokes.NewArea(self.board, self.random.choice(("region", "zone")), self.name(), self.blob())

    def erase_areas(self):
        name, space = self.pick(self.map.areas)
        return strokes.EraseAreas(space[0], (name,), self.blob(space, 6))

    def mark(self):
        return strokes.Marks(self.board, self.pick(self.map.named("mark")), self.blob(most=4))

    def erase_marks(self):
        name, space = self.pick(self.map.marks)
        return strokes.EraseMarks(space[0], (name,), self.blob(space, 4))

    def side(self):
        feature, ring = self.pick(self.map.named("hexside")), self.map.around(self.at)
        if self.random.random() < 0.15:
            return strokes.Sides(self.board, feature, self.labelled((self.at, other) for other in ring))
        return strokes.Sides(self.board, feature, self.run(self.at, self.random.choice(ring)))

    def road(self):
        hexes = [self.at]
        for _ in range(self.random.randint(1, 7)):
            hexes.append(self.pick([*filter(None, self.map.around(hexes[-1]))]))
        sides = self.labelled(zip(hexes, hexes[1:], strict=False))
        return strokes.Road(self.board, self.pick(self.map.named("hexside")), sides)

    def erase_sides(self):
        name, atop, below = self.pick(self.map.sides)
        return strokes.EraseSides(atop[0], (name,), self.run(atop, below)[: self.random.randint(1, 3)])

    def link(self):
        other = self.pick(self.map.terrain.keys() - {self.at})
        kind, both = self.pick(self.map.named("passage")), self.random.random() < 0.7
        return strokes.Link(kind, self.spot(self.at), self.spot(other), both)

    def erase_links(self):
        _, start, end, _ = self.pick(self.map.links)
        return strokes.EraseLinks(self.spot(start), self.spot(end))

    def box(self):
        at = self.random.randint(-1, 5), self.random.randint(0, 2)
        if self.random.random() < 0.4:
            return strokes.MoveBox(self.board, self.at[1], at)
        return strokes.NewBox(self.board, self.name(), at, self.random.choice(("", *self.map.named("terrain"))))

    def piece(self):
        space = self.pick(self.map.pieces)[2] if self.map.pieces and self.random.random() < 0.3 else self.at
        return strokes.Piece(self.pick(self.kinds), self.pick([*self.players, None]), self.spot(space))

    def lift_piece(self):
        start = self.pick(self.map.pieces)[2]
        end = self.random.choice((None, self.at, self.pick(self.map.pieces)[2]))
        if end in (None, start):
            return strokes.ErasePiece(self.spot(start))
        return strokes.MovePiece(self.spot(start), self.spot(end))

    def new_thing(self):
        if len(self.map.boards) < 3 and self.map.terrain and self.random.random() < 0.25:
            return self.new_board()
        if self.random.random() < 0.3:
            return strokes.NewKind(self.name(), self.pick(self.kinds))
        role, symbol = self.random.choice(("terrain", "hexside", "passage", "mark")), self.pick(("", "-", "T", "#"))
        is_sloping = role == "hexside" and self.random.random() < 0.3
        rows = tuple(map(strokes.Row, self.charts))
        return strokes.NewFeature(self.board, role, self.name(), "#806040", symbol, is_sloping, rows)

    def new_board(self):
        shape = self.random.choice(("flat", "pointy", "boxes") if self.map.boards else ("flat", "pointy"))
        return strokes.NewBoard(self.name(), shape, 6, 5, self.random.random() < 0.5)
