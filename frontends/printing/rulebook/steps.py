"""Puts statements into words, as instructions to the people at the table."""

import functools

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Bag, Die, Family, Member, Routine, Variable
from scnc.compiler.tools.rules import is_shuffled
from scnc.dsl import syntax
from scnc.dsl.reading import as_query
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.digest import reads_plainly
from scnc.frontends.printing.rulebook.groups import group, pile, place, selected
from scnc.frontends.printing.rulebook.labels import is_ruling, spoken
from scnc.frontends.printing.rulebook.nouns import operand
from scnc.frontends.printing.rulebook.page import Item
from scnc.frontends.printing.rulebook.voice import Voice

REFEREE = "referee"
_SHORT_PROCEDURE, _DEEPEST, _LONGEST_JOINED = 3, 2, 200
_NESTING = (syntax.If, syntax.For, syntax.Activate, syntax.AtOnce, syntax.Repeat, syntax.While, syntax.Ask, syntax.Let)


def steps(block: syntax.Block, voice: Voice) -> list[Item]:
    found: list[Item] = []
    skipped = None
    for node, following in zip(block, (*block[1:], None), strict=False):
        if node is skipped:
            continue
        # A draw that is only stored is one step at the table.
        if isinstance(node, syntax.Draw) and isinstance(following, syntax.Set) and _only_stores(node, following, voice):
            voice, skipped = voice.naming(node.name.text, voice.noun(following.target)), following
        said = say_step(node, voice)
        if isinstance(said, str):
            said = [Item(_confided(node, said, voice))]
        found += [attrs.evolve(item, is_step=True) for item in said]
    return found


def _only_stores(draw: syntax.Draw, store: syntax.Set, voice: Voice) -> bool:
    variable = voice.symbol(store.target)
    return store.value.span.text == draw.name.text and isinstance(variable, Variable) and not variable.secret


def under(lead: str, inside: list[Item], joint: str = ", ") -> list[Item]:
    """Steps under a lead such as "if it rains". One short step joins its sentence."""
    if len(inside) == 1 and not (inside[0].children or inside[0].is_worded):
        text = lead + joint + inside[0].text
        if reads_plainly(text) or (len(words.bare(text)) < _LONGEST_JOINED and not inside[0].is_essential):
            return [attrs.evolve(inside[0], text=text)]
    return [Item(f"{lead}:", inside)] if inside else []


def _confided(node: syntax.Node, text: str, voice: Voice) -> str:
    """An instruction that would give a secret away goes to its keeper's brief, and leaves a pointer behind."""
    keeper = _keeper(node, voice)
    if keeper is None:
        return text
    notes = voice.book.confided.setdefault(keeper, {})
    notes.setdefault(node, text)
    who = "the referee" if keeper == REFEREE else spaced(keeper)
    verb = "follow" if words.ends_in_s(who) else "follows"
    return f"{who} {verb} note {list(notes).index(node) + 1} of their brief"


def _keeper(node: syntax.Node, voice: Voice) -> str | None:
    who: syntax.Node | None = None
    if isinstance(node, syntax.Tell):
        who = node.audience
    elif isinstance(node, syntax.Place) and node.hidden:
        who = node.owner
        if who is None:
            return REFEREE
    elif isinstance(node, syntax.Set):
        keys = node.target.keys if isinstance(node.target, syntax.Index) else ()
        variable = voice.symbol(node.target.subject if isinstance(node.target, syntax.Index) else node.target)
        if isinstance(variable, Variable) and variable.secret:
            who = next((key for key in keys if voice.type(key) == types.PLAYER), None)
            if who is None and (isinstance(node.value, syntax.Number) or voice.symbol(node.value)):
                return REFEREE
    player = voice.symbol(who) if who else None
    return player.name if isinstance(player, Member) and player.name != "nobody" else None


@functools.singledispatch
def say_step(node: syntax.Node, voice: Voice) -> str | list[Item]:
    """Requirements and limits are listed apart, and advice and a test's `skip` are no part of the rules."""
    return []


@say_step.register
def _let(node: syntax.Let, voice: Voice) -> str:
    return f"work out {voice.local(node.name.text)}: {voice.noun(node.value)}"


@say_step.register
def _set(node: syntax.Set, voice: Voice) -> str:
    target, value = node.target, node.value.span.text
    if value == "[]":
        return f"clear {voice.noun(target)}"
    if voice.type(node.value) != types.FLAG:
        return f"{voice.noun(target)} {words.agrees(voice.noun(target))} now {voice.noun(node.value)}"
    if isinstance(target, syntax.Attribute):
        piece, marker = voice.noun(target.subject), f"“{words.common(target.name.text)}”"
        if value in ("yes", "no"):
            return f"mark {piece} {marker}" if value == "yes" else f"take the {marker} marker off {piece}"
        test = voice.claim(node.value)
        said = f"it {test.rest}" if test.subject == piece else test
        return f"mark {piece} {marker} if {said}, and otherwise take that marker off"
    if value not in ("yes", "no"):
        return f"from now on, {voice.claim(target)} if at this moment {voice.claim(node.value)}, and otherwise not"
    return f"from now on, {voice.claim(target, value == 'yes')}"


@say_step.register
def _add(node: syntax.Add, voice: Voice) -> str:
    return f"add {operand(node.amount, voice)} to {voice.noun(node.target)}"


@say_step.register
def _take(node: syntax.Take, voice: Voice) -> str:
    return f"take {operand(node.amount, voice)} from {voice.noun(node.target)}"


@say_step.register
def _if(node: syntax.If, voice: Voice) -> list[Item]:
    if voice.book.settings.holds(node.condition) is not None:
        return steps(tuple(voice.book.settings.parts(node)), voice)
    then, otherwise = steps(node.then, voice), steps(node.otherwise or (), voice)
    if not then:
        return under(f"if {voice.claim(node.condition, False)}", otherwise)
    first = under(f"if {voice.claim(node.condition)}", then)
    if otherwise and node.otherwise and len(node.otherwise) == 1 and isinstance(node.otherwise[0], syntax.If):
        return [*first, attrs.evolve(otherwise[0], text=f"otherwise, {otherwise[0].text}"), *otherwise[1:]]
    return first + under("otherwise", otherwise)


@say_step.register
def _for(node: syntax.For, voice: Voice) -> str | list[Item]:
    query, (only, *others) = as_query(node.query), node.body or (None,)
    if voice.book.settings.never_runs(node):
        return []
    items, inner = selected(query, voice)
    if isinstance(only, syntax.Set) and isinstance(only.target, syntax.Attribute) and not others:
        everyone = not items.tail and (query.where is None or query.where.span.text == only.target.span.text)
        if everyone and only.value.span.text == "no" and f"that {items.head}" == inner.noun(only.target.subject):
            return f"take the “{words.common(only.target.name.text)}” marker off every {items.head}"
    inside, each = steps(node.body, inner), f"that {items.head}"
    if len(inside) == 1 and not inside[0].children and not items.clause and inside[0].text.count(each) == 1:
        before, _, after = inside[0].text.partition(each)
        if not after.startswith("’") and (not before or not items.tail):
            return [attrs.evolve(inside[0], text=f"{before}{items.each}{after}")]
    return under(f"for {items.each}", inside)


@say_step.register
def _activate(node: syntax.Activate, voice: Voice) -> list[Item]:
    items, inner = selected(node.query, voice)
    manner = "Pass over any that has left play. Its controller is the active player, and chooses among their own equals"
    return under(f"activate {items.each}. {manner}", steps(node.body, inner))


@say_step.register
def _repeat(node: syntax.Repeat, voice: Voice) -> list[Item]:
    inside = steps(node.body, voice)
    if node.times:
        counted = isinstance(voice.book.settings.simplified(node.times), syntax.Number)
        how = f"{voice.noun(node.times)} times" if counted else f"as many times as {voice.noun(node.times)}"
        if isinstance(option := voice.symbol(node.times), Variable) and option.role == "option":
            how = f"{voice.noun(voice.book.settings.default(option))} times (the option {voice.book.term(option)})"
    else:
        stops = any(isinstance(part, syntax.Jump) for part in syntax.walk(node))
        how = "until told to stop" if stops else "until the game ends"
    return [Item(f"repeat {how}:", inside)] if inside else []


@say_step.register
def _while(node: syntax.While, voice: Voice) -> list[Item]:
    if voice.book.settings.never_runs(node):
        return []
    return under(f"for as long as {voice.claim(node.condition)}", steps(node.body, voice))


@say_step.register
def _jump(node: syntax.Jump, voice: Voice) -> str:
    return {"finish": "skip the remaining steps", "stop moving": "the move ends there"}.get(node.word, node.word)


def _given(parameters: list[tuple[str, types.Type]], arguments: tuple[syntax.Expr, ...], voice: Voice) -> str:
    roles = [
        (operand(argument, voice), Voice(voice.book).taking(parameters).local(name))
        for (name, _), argument in zip(parameters, arguments, strict=True)
    ]
    differing = [f"{phrase} as {role}" for phrase, role in roles if phrase != role]
    # Of two things that are not of one type, it is plain which is which. A number needs its name.
    kinds = {kind for _, kind in parameters}
    if differing and (len(roles) == 1 or len(kinds - {types.NUMBER}) == len(roles) == 2):
        return f", for {words.listed(phrase for phrase, _ in roles)}"
    return words.trailing(", with ", differing)


@say_step.register
def _run(node: syntax.Run, voice: Voice) -> str | list[Item]:
    routine = voice.symbol(node.name)
    assert isinstance(routine, Routine)
    body, given = voice.book.body(routine.node), _given(routine.parameters, node.arguments, voice)
    if voice.book.is_slot(routine) and not node.player and routine not in voice.within:
        voice.book.spelt_out.add(routine)
        return steps(body, Voice(voice.book, within=(*voice.within, routine)))
    if voice.book.is_empty(routine):
        return []
    if routine.role != "procedure":
        whose = f"{voice.noun(node.player)} plays" if node.player else "play"
        text = f"{whose} the {voice.book.term(routine)} {routine.role}"
        return [Item(text, detail=given.removeprefix(", "), plays=voice.book.anchor(routine), is_essential=True)]
    short = sum(isinstance(part, _NESTING) for node in body for part in syntax.walk(node)) <= 1
    leaves = any(isinstance(part, syntax.Jump) for node in body for part in syntax.walk(node))
    plain = not (node.player or routine.label.text or leaves or voice.depth >= _DEEPEST)
    if (
        plain
        and short
        and all(len(voice.noun(argument)) < 90 for argument in node.arguments)
        and len(body) <= _SHORT_PROCEDURE
    ):
        arguments = zip(routine.parameters, node.arguments, strict=True)
        names = {name: operand(argument, voice) for (name, _), argument in arguments}
        voice.book.spelt_out.add(routine)
        return steps(body, Voice(voice.book, names, voice.depth + 1))
    active = f", while {voice.noun(node.player)} is the active player" if node.player else ""
    exact = f"follow the steps of {voice.book.term(routine)}{given}{active}"
    if routine.label.text and not routine.parameters:
        text = voice.book.filled(routine.label.text)
        return [Item(text, detail=exact, ruling=routine.label.ruling, is_worded=True, is_essential=True)]
    return exact


@say_step.register
def _raise(node: syntax.Raise, voice: Voice) -> str:
    event = voice.symbol(node.name)
    assert event is not None
    about = words.trailing(" to ", map(voice.noun, node.arguments))
    return f"apply the rules for {voice.book.term(event)}{about}"


@say_step.register
def _end(node: syntax.End, voice: Voice) -> str:
    ending = voice.symbol(node.name)
    assert ending is not None
    about = words.trailing(", for ", map(voice.noun, node.arguments))
    return f"the game ends: see {voice.book.term(ending, spaced(ending.name))}{about}"


def _lot(lot: syntax.Lot | syntax.SingleLot, voice: Voice) -> str:
    if isinstance(lot, syntax.Lot):
        kind = voice.noun(lot.what) if isinstance(voice.symbol(lot.what), Member) else spaced(lot.what.text)
        return f"{lot.count.text} {kind if lot.count.text == '1' else words.plural(kind)}"
    # "A Cavalry" and "a Tanks" are wrong, and nothing tells such names from "a Knight".
    what = voice.noun(lot.what)
    named = voice.symbol(lot.what)
    if isinstance(named, Family) and named.sole_kind:
        return f"1 {spaced(named.name)}"
    return f"1 {what}" if isinstance(named, Member) and not named.is_named_unit else what


def forces(node: syntax.Place, voice: Voice) -> str:
    lots = words.listed(_lot(lot, voice) for lot in node.lots)
    if not node.name:
        return lots
    name, kind = words.in_running_text(spaced(node.name.text)), lots.removeprefix("1 ")
    return name if kind in name else f"{name} ({kind})"


def _is_shuffled(node: syntax.Place, voice: Voice) -> bool:
    given = [voice.type(lot.what) for lot in node.lots]
    return is_shuffled(node, given)


def destination(node: syntax.Place, voice: Voice) -> str:
    if node.where is None:
        return "in reserve"
    if isinstance(voice.symbol(node.where), Bag):
        return f"in {pile(node.where, voice)}"
    several = len(node.lots) > 1 or isinstance(node.lots[0], syntax.Lot)
    if several and isinstance(node.where, syntax.ListOf) and len(node.where.items) > 1:
        counts = [lot.count.text if isinstance(lot, syntax.Lot) else "1" for lot in node.lots]
        lists = any(isinstance(lot, syntax.SingleLot) and voice.type(lot.what).is_list for lot in node.lots)
        if len(counts) > 1 and sum(map(int, counts)) == len(node.where.items) and not lists:
            return f"at {voice.noun(node.where)}, " + ("one to each" if _is_shuffled(node, voice) else "in that order")
        return f"spread evenly over {voice.noun(node.where)}"
    return f"in the keeping of {voice.noun(node.where)}" if node.way == "inside" else place(node.where, voice)


@say_step.register
def _place(node: syntax.Place, voice: Voice) -> str:
    text = f"place {forces(node, voice)}"
    if node.hidden:
        text += " face down"
    if _is_shuffled(node, voice):
        text += " and shuffled"
    if node.owner:
        text += f" for {voice.noun(node.owner)}"
    text += f" {destination(node, voice)}"
    settings = [
        f"with {words.common(setting.name.text)} set to {voice.noun(setting.value)}"
        if setting.value
        else f"marked “{words.common(setting.name.text)}”"
        for setting in node.settings or ()
    ]
    return text + words.trailing(", ", settings)


@say_step.register
def _move(node: syntax.Move, voice: Voice) -> str:
    return f"move {voice.noun(node.piece)} {node.way} {voice.noun(node.where)}"


@say_step.register
def _dispose(node: syntax.Dispose, voice: Voice) -> str:
    verbs = {
        "remove": "remove from the game {}",
        "recycle": "return to the counter mix {}",
        "hide": "turn face down {}",
    }
    pieces = voice.noun(node.pieces)
    if len(pieces.split()) <= 3:
        verb, _, how = verbs[node.verb].removesuffix(" {}").partition(" ")
        return f"{verb} {pieces} {how}"
    return verbs[node.verb].format(pieces)


@say_step.register
def _give(node: syntax.Give, voice: Voice) -> str:
    if node.player.span.text == "nobody":
        return f"from now on, nobody controls {voice.noun(node.pieces)}"
    return f"{voice.noun(node.player)} takes control of {voice.noun(node.pieces)}"


@say_step.register
def _reveal(node: syntax.Reveal, voice: Voice) -> str:
    return f"show {voice.noun(node.secret)} to {voice.noun(node.audience) if node.audience else 'everyone'}"


@say_step.register(syntax.AlterSpace)
@say_step.register(syntax.AlterSide)
def _alter(node: syntax.AlterSpace | syntax.AlterSide, voice: Voice) -> str:
    if isinstance(node, syntax.AlterSide):
        where = f"between {voice.noun(node.here)} and {voice.noun(node.there)}"
    else:
        where = place(node.space, voice)
    feature = voice.noun(node.feature).removeprefix("the ")
    return f"there is now {feature} {where}" if node.verb == "put" else f"the {feature} {where} is gone"


def _seen(
    node: syntax.RollTotal | syntax.RollFaces | syntax.RollDie | syntax.Draw, text: str, voice: Voice
) -> list[Item]:
    text += f", seen only by {voice.noun(node.audience)}" if node.audience else ""
    why, ruling = spoken(node.label, voice.book), is_ruling(node.label)
    told = ruling or ("[" not in why and why.casefold() not in text.casefold())
    return [Item(text, detail=why if told else "", ruling=ruling, detail_tells=ruling)]


@say_step.register
def _roll_total(node: syntax.RollTotal, voice: Voice) -> list[Item]:
    count, _, sides = node.dice.text.lower().partition("d")
    sort = "" if sides == "6" else f"{sides}-sided "
    dice = f"one {sort}die" if count in ("", "1") else f"{count} {sort}dice and add them up"
    called = "" if node.name.text in ("die", "dice", "roll") else f": this is {voice.local(node.name.text)}"
    return _seen(node, f"roll {dice}{called}", voice)


@say_step.register
def _roll_faces(node: syntax.RollFaces, voice: Voice) -> list[Item]:
    count = voice.noun(node.count)
    dice = f"{count} dice" if isinstance(node.count, syntax.Number) else count
    dice = dice if "dice" in dice else f"as many dice as {count}"
    sides = f", each of {voice.noun(node.sides)} sides" if node.sides else ""
    if node.sides and isinstance(die := voice.symbol(node.sides), Die):
        sides = f", each a {voice.book.term(die, spaced(die.name))} die"
    return _seen(node, f"roll {dice}{sides}: these are {voice.local(node.name.text)}", voice)


@say_step.register
def _roll_die(node: syntax.RollDie, voice: Voice) -> list[Item]:
    die = voice.book.term(voice.book.symbols[node.die.span], spaced(node.die.text))
    return _seen(node, f"roll one {die} die: this is {voice.local(node.name.text)}", voice)


@say_step.register
def _draw(node: syntax.Draw, voice: Voice) -> list[Item]:
    source = voice.symbol(node.items)
    if isinstance(source, Bag) or (isinstance(source, Family) and source.is_deck):
        what = "one piece at random from" if isinstance(source, Bag) else "the top card of"
        how = "and show it" if isinstance(source, Bag) else "face up onto its discards"
        how = f"for {voice.noun(node.player)}" if node.player else how
        return _seen(node, f"draw {what} {pile(node.items, voice)} {how}: this is {voice.local(node.name.text)}", voice)
    return _seen(node, f"pick {one_of(node.items, voice)} at random: this is {voice.local(node.name.text)}", voice)


@say_step.register
def _shuffle(node: syntax.Shuffle, voice: Voice) -> str:
    items, result = voice.noun(node.items), voice.local(node.name.text)
    return f"shuffle {items}" if items == result else f"shuffle {items} to make {result}"


@say_step.register
def _shuffle_in(node: syntax.ShuffleIn, voice: Voice) -> str:
    if node.pile is None:
        return f"shuffle {pile(node.pieces, voice)}"
    return f"shuffle {voice.noun(node.pieces)} into {pile(node.pile, voice)}"


@say_step.register
def _deal(node: syntax.Deal, voice: Voice) -> str:
    source, who = pile(node.pile, voice), voice.noun(node.who)
    if voice.type(node.count).name == "Kind":
        return f"find one {voice.noun(node.count)} in {source}, give it to {who}, and shuffle the rest"
    many = voice.noun(node.count) if isinstance(node.count, syntax.Number) else f"as many as {voice.noun(node.count)}"
    return f"from {source}, deal {many} to {'each of ' if voice.type(node.who).is_list else ''}{who}"


@say_step.register
def _handle(node: syntax.Handle, voice: Voice) -> str:
    return f"{node.verb} {voice.noun(node.cards)}"


@say_step.register
def _keep(node: syntax.Keep, voice: Voice) -> str:
    return f"keep {voice.noun(node.cards)} in play, face up"


@say_step.register
def _spend(node: syntax.Spend, voice: Voice) -> list[Item]:
    text = f"spend {operand(node.amount, voice)} from {voice.noun(node.target)}; there must be enough"
    return [Item(text, ruling=is_ruling(node.label), is_essential=True)]


@say_step.register
def _exit(node: syntax.Exit, voice: Voice) -> str:
    return f"move {voice.noun(node.pieces)} off the map (this is not a loss)"


@say_step.register
def _turn_over(node: syntax.TurnOver, voice: Voice) -> str:
    pieces, kind = voice.noun(node.pieces), voice.type(node.pieces)
    if node.verb == "flip":
        return f"turn over {pieces}"
    if isinstance(node.amount, str):
        return f"restore {pieces} to full strength" if node.verb == "restore" else f"take every step from {pieces}"
    family = (kind.item or kind).family
    word, amount = family.step_word if family else "step", voice.noun(node.amount) if node.amount else "1"
    if not amount.isdigit():
        return f"{node.verb} {pieces} by as many {word}s as {amount}"
    return f"{node.verb} {pieces} by {amount} {word if amount == '1' else words.plural(word)}"


@say_step.register
def _at_once(node: syntax.AtOnce, voice: Voice) -> list[Item]:
    inside = steps(node.body, voice)
    return [Item("do the following, and only then apply its losses, all together:", inside)] if inside else []


@say_step.register
def _say(node: syntax.Say, voice: Voice) -> list[Item]:
    # A rule set's announcements only report what the players have just done themselves.
    own = node.span.source is voice.book.model.main.parsed.source
    telling = own or is_ruling(node.label) or "{" not in node.label.words.text
    return [Item(f"announce: “{spoken(node.label, voice.book)}”", ruling=is_ruling(node.label))] if telling else []


@say_step.register
def _tell(node: syntax.Tell, voice: Voice) -> str:
    return f"only {voice.noun(node.audience)} learns: “{spoken(node.label, voice.book)}”"


def points(amount: syntax.Expr, voice: Voice) -> str:
    if isinstance(amount, syntax.Number):
        return "1 point" if amount.text == "1" else f"{amount.text} points"
    return f"as many points as {voice.noun(amount)}"


@say_step.register
def _award(node: syntax.Award, voice: Voice) -> list[Item]:
    text = f"{voice.noun(node.player)} scores {points(node.points, voice)}"
    if node.label:
        text += f" ({spoken(node.label, voice.book)})"
    return [Item(text, ruling=is_ruling(node.label))]


def one_of(domain: syntax.Expr, voice: Voice) -> str:
    if isinstance(domain, syntax.ListOf):
        return words.listed(map(voice.noun, domain.items), "or")
    return group(domain, voice).any
