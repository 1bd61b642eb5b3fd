"""The Play panel's calls. The table's own page talks to its Python through `table`."""

import asyncio
import functools
from collections.abc import Mapping
from contextlib import suppress
from importlib import resources
from pathlib import Path

import attrs

from scnc.compiler.tools.building import Compilation, build, companion_file
from scnc.dsl.source import Source, Span
from scnc.frontends.browser import page
from scnc.frontends.playing.web.bots import think_here, think_in_a_thread
from scnc.frontends.studio.calls import Call, Handler, Refusal
from scnc.frontends.studio.offers import check_playable, chosen_options, files_of, offered
from scnc.frontends.studio.playing.records import Record
from scnc.frontends.studio.playing.sitting import Sitting, new_seed
from scnc.frontends.studio.project import SHELF
from scnc.playtest.recording.blocks import Unrecordable, recorded
from scnc.playtest.recording.script import Attempt
from scnc.runtime import Game, RuleError
from scnc.runtime.records import Json

# A request cannot be withdrawn, and a browser allows few at once. So the page asks for news again and again.
_LONGEST_WAIT = 1.5
_MOST_TABLES = 4


@attrs.define
class _Tables:
    """By scenario, the last followed last. Two tabs may show different ones."""

    sittings: dict[Path, Sitting] = attrs.Factory(dict)


def _follow(call: Call) -> Json:
    """Brings the table up to the last rules that compiled. `cause` is why it could not take them."""
    sittings, scenario = call.state(_Tables).sittings, call.scenario
    compilation, cause = call.last_good(), None
    try:
        if compilation is None:
            raise Refusal("The table is set as soon as the scenario has no mistakes")
        if compilation.campaign:
            raise Refusal("This is a campaign. Open one of its scenarios to play it")
        check_playable(compilation)
        if scenario in sittings:
            sittings[scenario] = sittings.pop(scenario)
            sittings[scenario].follow(compilation)
        else:
            think = think_here if call.in_browser else think_in_a_thread
            sittings[scenario] = Sitting(call.project.folder, call.project.name(scenario), compilation, think)
            call.host.on_renaming[scenario] = functools.partial(_clear_table, sittings, scenario)
    except Refusal as refusal:
        cause = str(refusal)
    if len(sittings) > _MOST_TABLES:
        _clear_table(sittings, next(iter(sittings)))
    return {
        "cause": cause,
        "is_current": call.compiled().program is not None,
        "files": files_of(call.project, compilation),
        "standing": _standing(sittings[scenario]) if scenario in sittings else None,
    }


def _clear_table(sittings: dict[Path, Sitting], scenario: Path) -> None:
    if scenario in sittings:
        sittings.pop(scenario).close()


def _standing(sitting: Sitting) -> Json:
    game, withheld = sitting.table.game, sitting.keeper.withheld
    return {
        "seed": str(game.seed),
        "actions": len(game.history),
        "refusal": withheld and withheld.refusal,
        "earlier": len(sitting.keeper.records.earlier),
    }


async def _table(call: Call) -> Json:
    """It has no `standing` if the table must first be set, and no `status` if a wait for news brought none."""
    sitting = call.state(_Tables).sittings.get(call.host.project.path(call.text("scenario")))
    if sitting is None:
        return {}
    name, answer = call.text("name"), {}
    with suppress(TimeoutError):
        async with asyncio.timeout(_LONGEST_WAIT if name == "state" else None):
            answer = (await sitting.answer(name, call.data("body")))._asdict()
    return answer | {"standing": _standing(sitting)}


def _page(call: Call) -> Json:
    """The table's page in one piece, for a studio that has no server."""
    site = page.site(Path(str(resources.files("scnc.frontends.playing.web") / "static")))
    return {"html": page.pack(site["index.html"].decode(), site)}


def _sitting(call: Call) -> Sitting:
    followed = _follow(call)
    if followed["standing"] is None:
        raise Refusal(followed["cause"])
    return call.state(_Tables).sittings[call.scenario]


def _offer(call: Call) -> Json:
    """What a game can be given before it begins."""
    compilation = call.last_good()
    return offered(compilation.program if compilation else None)


def _begin(call: Call) -> Json:
    sitting, options = _sitting(call), chosen_options(call)
    record = Record(new_seed(), dict(options))
    try:
        Game(sitting.compilation.require_program(), record.seed, options)
    except (ValueError, RuleError) as error:
        raise Refusal(str(error)) from None
    sitting.take(record)
    return {}


def _earlier(call: Call) -> Json:
    return {
        "games": [attrs.asdict(record) | {"seed": str(record.seed)} for record in _sitting(call).keeper.records.earlier]
    }


def _resume(call: Call) -> Json:
    """`game` is one of the earlier ones, or one from a playtest. Its seed is text, being too long for a page."""
    try:
        given = call.fields["game"]
        record = Record(**given | {"seed": int(given["seed"])})
    except (KeyError, TypeError, ValueError):
        raise Refusal("The request's 'game' must be the record of a game") from None
    _sitting(call).take(record)
    return {}


def _record(call: Call) -> Json:
    """The edit that adds a test of the play since action number `since`, and where its title will be."""
    project, scenario, game = call.project, call.scenario, _sitting(call).table.game
    if project.name(scenario).startswith(SHELF):
        raise Refusal("This game is shipped with scnc, and cannot be changed. New game makes a copy of your own")
    if not project.may_read(companion_file(scenario)):
        raise Refusal(f"{companion_file(scenario).name} leads outside the project's folder")
    try:
        model = project.analysis(scenario).model
        test = recorded(
            game, max(0, call.number("since")), model, functools.partial(_with_tests, call), _attempts(call)
        )
    except Unrecordable as cause:
        raise Refusal(str(cause)) from None
    source = Source(str(test.file), project.text_of(test.file))
    end = project.place(Span(source, len(source.text), len(source.text)))
    opening = test.addition[: test.addition.index('"') + 1]
    line, character = end["end"]["line"] + opening.count("\n"), len(opening.lstrip("\n"))
    width = len(test.title.encode("utf-16-le")) // 2
    title = {"start": {"line": line, "character": character}, "end": {"line": line, "character": character + width}}
    return {"edit": end | {"text": test.addition}, "title": end | title, "actions": len(game.history)}


def _attempts(call: Call) -> list[Attempt]:
    given = call.fields.get("attempts", [])
    if not isinstance(given, list) or not all(isinstance(one, dict) for one in given):
        raise Refusal("The request's 'attempts' must be a list of objects")
    parts = (Call(call.host, fields) for fields in given)
    return [Attempt(one.number("after"), one.text("seat"), one.text("action")) for one in parts]


def _with_tests(call: Call, changes: Mapping[Path, str]) -> Compilation:
    return build(call.scenario, with_tests=True, analyse=False, unsaved={**call.project.open, **changes})


CALLS: dict[str, Handler] = {
    "follow": _follow,
    "table": _table,
    "page": _page,
    "offer": _offer,
    "begin": _begin,
    "earlier": _earlier,
    "resume": _resume,
    "record": _record,
}
