"""Runs the scenario's tests, as `scnc test` does."""

from scnc.dsl import syntax
from scnc.frontends.studio.calls import Call
from scnc.frontends.studio.jobs.work import compiled, placed
from scnc.playtest.scenario_tests import run_tests
from scnc.runtime.records import Json


def work(call: Call) -> Json:
    compilation = compiled(call, with_tests=True)
    model, matching = compilation.model, call.text("matching")
    assert model is not None
    titles = {
        block.title.text: block.title.span
        for module in model.modules[model.modules.index(model.main) :]
        for block in module.declarations(syntax.Test)
    }
    total = sum(matching.casefold() in title.casefold() for title in titles)
    tests: list[Json] = []
    call.tell({"words": "Running the tests", "done": 0, "total": total, "tests": tests})
    for result in run_tests(compilation, matching):
        failure = result.failure and placed(call, result.failure)
        tests.append({"name": result.name, "place": call.project.place(titles[result.name]), "failure": failure})
        call.tell({"words": "Running the tests", "done": len(tests), "total": total, "tests": tests})
    return {"tests": tests}
