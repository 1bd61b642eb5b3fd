"""What the panels that play a scenario need to know of it: its players and options, and the names of its files."""

from scnc.compiler.tools.building import Compilation
from scnc.frontends.authoring.lsp.project import file_of
from scnc.frontends.studio.calls import Call, Refusal
from scnc.frontends.studio.project import Project
from scnc.runtime import Program
from scnc.runtime.records import Json, spoken


def offered(program: Program | None) -> Json:
    """Each option has the words that it can be given, if they can be listed."""
    if program is None:
        return {"players": [], "options": []}
    description = program.describe()
    members = {"flag": ["yes", "no"], "Player": [*program.players, "nobody"]} | description["enums"]
    options = []
    for option in description["options"]:
        is_one_value = " of " not in option["type"]
        choices = option["choices"] or members.get(option["type"]) if is_one_value else None
        options.append(
            {
                "name": option["name"],
                "label": option["label"],
                "default": spoken(option["default"]),
                "range": option["range"],
                "choices": choices and [spoken(choice) for choice in choices],
            }
        )
    return {"players": list(program.players), "options": options}


def check_playable(compilation: Compilation) -> None:
    model = compilation.model
    if model is None or model.play is not None:
        return
    if model.main.is_headed("rules"):
        raise Refusal("These rules cannot be played by themselves. Open a scenario that uses them")
    raise Refusal(
        "This game has no turns yet. Add Victory in the Rules tab, which plays a number of turns and names a winner."
        " Or write a play block of your own, as the tutorial does"
    )


def words_by_name(call: Call, field: str) -> dict[str, str]:
    """A field that may be left out, and holds an object of texts."""
    given = call.fields.get(field, {})
    if not isinstance(given, dict) or not all(isinstance(value, str) for value in given.values()):
        raise Refusal(f"The request's '{field}' must be an object of texts")
    return given


def chosen_options(call: Call) -> dict[str, str]:
    return words_by_name(call, "options")


def files_of(project: Project, compilation: Compilation | None) -> dict[str, str]:
    """The project's name for each file, by the name that a Program gives it in refusals and failures."""
    modules = compilation.model.modules if compilation and compilation.model else ()
    return {module.stored_name: project.name(file_of(module.parsed.source)) for module in modules}
