"""The cards to cut out."""

from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.charts import shown, title
from scnc.frontends.printing.rulebook.page import markup, tag
from scnc.runtime.records import Json

_MOST_ALIKE = 60


def cards_to_cut(description: Json) -> str:
    found = []
    for deck in (pile["name"] for pile in description["piles"] if pile["role"] == "deck"):
        cards = [kind for kind in description["kinds"] if kind["family"] == deck and kind["counters"]]
        faces = (_face(card) for card in cards for _ in range(min(card["counters"], _MOST_ALIKE)))
        found.append(tag("h3", markup(spaced(deck))) + tag("div", *faces, class_="cards"))
        for card in (card for card in cards if card["counters"] > _MOST_ALIKE):
            found.append(page.paragraph(f"Print more of {title(card)}, to make {card['counters']} in all.", "aside"))
    return "".join(found)


def _face(card: Json) -> str:
    values = ((words.capital(words.common(name)), shown(value)) for name, value in card["attributes"].items())
    return tag(
        "div",
        tag("b", markup(title(card))),
        page.paragraph(words.quoted(card["text"] or "")),
        *(page.paragraph(f"{name}: {value}") for name, value in values if value),
        tag("small", markup(spaced(card["family"]))),
    )
