"""A window for any scenario that has a board: python pygame_table.py FILE.scn [SEED]

You are the first player, and a bot is the rest. The wheel scrolls the buttons. It needs `pip install pygame-ce`.
Every position, colour, title and choice comes from scnc.
"""

import functools
import sys

import pygame

from scnc.compiler import compile_file
from scnc.frontends.maps import Maps
from scnc.playtest.bots import make_bot
from scnc.runtime import Game, patched

WIDTH, HEIGHT, PANEL, LINE, MARGIN = 1280, 800, 340, 24, 12
PAPER, INK, BUTTON, MARK = "#fbf8ef", "#2b2620", "#e4dcc6", "#e010c0"
BUTTONS_SHOWN, LOG_SHOWN = 18, 10


@functools.cache
def font(size):
    return pygame.font.Font(None, max(10, round(size)))


class Table:
    def __init__(self, game):
        self.game, self.me, self.bot = game, game.players[0], make_bot("greedy", 1)
        self.maps = Maps(game.program)
        self.looks = self.maps.looks()
        self.screen = pygame.display.set_mode((WIDTH, HEIGHT))
        self.view, self.cursor, self.log = None, None, []
        self.layer = self.maps.layers[0]
        self.begin("")

    def begin(self, text):
        """Catch up with the game, and offer what may follow this text."""
        news = self.game.news(self.me, self.cursor)
        self.view, self.cursor = patched(self.view, news["changes"]), news["cursor"]
        self.log = self.log[: len(self.log) - news["undone"]] + [event["text"] for event in news["events"]]
        self.begun, self.menu, self.first_button = text, self.game.menu(self.me, text), 0
        self.look_at(self.menu["layer"] or self.layer)

    def look_at(self, layer):
        self.layer, self.board = layer, self.maps.board(layer, self.view)
        room = (WIDTH - PANEL - 2 * MARGIN) / self.board["width"], (HEIGHT - 2 * MARGIN) / self.board["height"]
        self.scale = min(*room, 2)

    def on_screen(self, point):
        return [MARGIN + part * self.scale for part in point]

    def choose(self, choice):
        if choice["whole"]:
            self.game.apply(self.me, choice["text"])
        self.begin("" if choice["whole"] else choice["text"])

    def undo(self):
        self.game.undo(self.me)
        self.begin("")

    def let_the_bot_act(self):
        if seat := next((seat for seat in self.game.to_act if seat != self.me), None):
            self.game.apply(seat, self.bot.choose(self.game, seat))
            self.begin("")

    def buttons(self):
        """The rectangle, the title and the effect of each."""
        found = [("Back", functools.partial(self.begin, ""))] if self.begun else []
        if self.game.can_undo(self.me):
            found.append(("Undo", self.undo))
        if len(self.maps.layers) > 1:
            following = self.maps.layers[self.maps.layers.index(self.layer) - 1]
            found.append((f"Look at {following}", functools.partial(self.look_at, following)))
        choices = [choice for choice in self.menu["choices"] if choice["kind"] != "space"]
        shown = choices[self.first_button % max(1, len(choices)) :]
        found += [(choice["title"], functools.partial(self.choose, choice)) for choice in shown]
        first = pygame.Rect(WIDTH - PANEL, 3 * LINE, PANEL - MARGIN, LINE - 3)
        places = (first.move(0, row * LINE) for row in range(BUTTONS_SHOWN))
        return [(place, *button) for place, button in zip(places, found, strict=False)]

    def click(self, position):
        for place, _, effect in self.buttons():
            if place.collidepoint(position):
                return effect()
        x, y = ((part - MARGIN) / self.scale for part in position)
        hit, choices = self.maps.hit(self.layer, x, y, self.view), self.menu["choices"]
        meant = [choice for choice in choices if choice["word"] in hit["pieces"]]
        meant += [choice for choice in choices if hit["space"] in choice["spaces"]]
        return self.choose(meant[0]) if meant else None

    def handle(self, event):
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.click(event.pos)
        elif event.type == pygame.MOUSEWHEEL:
            self.first_button -= event.y

    def write(self, words, size, colour=INK, **where):
        picture = font(size).render(words, True, colour)
        self.screen.blit(picture, picture.get_rect(**where))

    def outline(self, rings, colour, width=0):
        for ring in rings:
            pygame.draw.polygon(self.screen, colour, list(map(self.on_screen, ring)), width)

    def draw_board(self):
        terrains, marked = self.looks["terrains"], {name for one in self.menu["choices"] for name in one["spaces"]}
        for ground in (*self.board["scenery"], *self.board["spaces"]):
            self.outline(ground["outline"], terrains[ground["terrain"]]["colour"])
            self.outline(ground["outline"], INK, 1)
        for feature in (*self.board["sides"], *self.board["links"]):
            if feature["line"]:
                ends = map(self.on_screen, feature["line"])
                pygame.draw.line(self.screen, terrains[feature["terrain"]]["colour"], *ends, 5)
        tops = {}  # A title stands above the counters, for which a hex has no room.
        for stack in self.board["stacks"]:
            tops.setdefault(stack["space"], stack["centre"][1] - stack["size"] / 2)
        for space in self.board["spaces"]:
            x, y = space["centre"]
            title = " ".join([space["title"], *(terrains[mark]["title"] for mark in space["marks"])])
            spot = self.on_screen((x, tops.get(space["name"], y)))
            if space["name"] not in tops or self.board["shape"] in ("boxes", "areas"):
                self.write(title, 16, terrains[space["terrain"]]["ink"], midbottom=spot)
            if space["name"] in marked:
                self.outline(space["outline"], MARK, 4)

    def draw_counters(self):
        pieces = {piece["name"]: piece for piece in self.view["pieces"]}
        for stack in self.board["stacks"]:
            piece, side = pieces[stack["pieces"][0]], stack["size"] * self.scale
            look = self.looks["players"][piece["controller"] or "nobody"]
            square = pygame.Rect(0, 0, side, side)
            square.center = self.on_screen(stack["centre"])
            pygame.draw.rect(self.screen, look["colour"], square, border_radius=4)
            title = self.looks["kinds"][piece["kind"]]["title"] if piece["kind"] else "?"
            self.write(title[:7], side / 3, look["ink"], midbottom=square.center)
            if len(stack["pieces"]) > 1:
                self.write(f"x{len(stack['pieces'])}", side / 2.5, look["ink"], midtop=square.center)

    def draw(self):
        self.screen.fill(PAPER)
        self.draw_board()
        self.draw_counters()
        decision, outcome = self.game.decision(self.me), self.view["outcome"]
        prompt = outcome["label"] if outcome else decision.prompt if decision else "The bot is thinking"
        self.screen.blit(font(22).render(f"{self.me}: {prompt}", True, INK, None, PANEL), (WIDTH - PANEL, MARGIN))
        for place, title, _ in self.buttons():
            pygame.draw.rect(self.screen, BUTTON, place, border_radius=4)
            self.write(title, 20, midleft=(place.left + 6, place.centery))
        for row, line in enumerate(self.log[-LOG_SHOWN:]):
            self.write(line, 18, topleft=(WIDTH - PANEL, HEIGHT - (LOG_SHOWN - row) * LINE))
        pygame.display.flip()


def main(path, seed=None):
    pygame.init()
    table, clock = Table(Game(compile_file(path), seed=seed and int(seed))), pygame.time.Clock()
    while True:
        table.draw()
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            table.handle(event)
        table.let_the_bot_act()
        clock.tick(30)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
