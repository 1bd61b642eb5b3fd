"""Makes the kit, as `scnc rulebook` does."""

from scnc.frontends.printing.kit import Kit
from scnc.frontends.printing.kit.binding import PARTS
from scnc.frontends.studio.calls import Call, Refusal
from scnc.frontends.studio.jobs.work import compiled_game, file_name
from scnc.frontends.studio.offers import files_of
from scnc.runtime.records import Json


def work(call: Call) -> Json:
    compilation = compiled_game(call)
    call.tell({"words": "Laying out the pages"})
    kit = Kit(compilation)
    if not kit.parts:
        raise Refusal("There is nothing to print yet")
    return {
        "html": kit.html(),
        "name": file_name(call, "_kit.html"),
        "parts": [
            {"id": f"part-{name}", "title": PARTS[name].title, "printing": PARTS[name].printing} for name in kit.parts
        ],
        "notices": kit.notices,
        "files": files_of(call.project, compilation),
    }
