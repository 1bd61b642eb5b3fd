import ast

import pytest

from scnc.compiler.explanations import explanations
from scnc.compiler.pipeline import build
from scnc.playtest.scenario_tests import run_tests
from scnc.runtime.limits import Limits
from support import ROOT, scnc


def codes_of(entry, example, folder):
    text = f"{entry.given}\n{example}\n".lstrip()
    path = folder / "example.scn"
    if "a file of its own called weather.scn" in " ".join(entry.text.split()):
        (folder / "weather.scn").write_text('scn 1\nrules "My weather"\n', "utf-8")
    path.write_text(text if text.startswith("scn ") else "scn 1\n" + text, "utf-8")
    compilation = build(path, with_tests=True, limits=Limits(steps=100_000))
    failures = [result.failure for result in run_tests(compilation) if result.failure] if compilation.program else []
    return [problem.code for problem in (*compilation.diagnostics, *failures)]


@pytest.mark.slow
@pytest.mark.parametrize("code", [code for code in explanations() if code != "internal"])
def test_the_wrong_example_gets_just_that_code_and_the_right_one_none(code, tmp_path):
    entry = explanations()[code]
    assert codes_of(entry, entry.wrong, tmp_path) == [code]
    assert codes_of(entry, entry.right, tmp_path) == []


def test_every_code_in_the_source_is_explained():
    codes = set()
    for path in (path for folder in ("dsl", "compiler", "playtest") for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", ""))
            takes_a_severity = name == "Diagnostic" or (name == "_report" and path.name == "repeats.py")
            if takes_a_severity or (name in ("Mistake", "warning") and isinstance(node.func, ast.Name)):
                code = node.args[takes_a_severity]
                codes |= {part.value for part in ast.walk(code) if isinstance(part, ast.Constant)}
    assert codes == set(explanations())


def test_explain_prints_both_examples_and_forgives_a_pasted_code():
    output = scnc("explain", "error[off-map]:").output
    assert output.index("Wrong:") < output.index("= C4") < output.index("Right:") < output.index("= D3")


def test_explain_lists_the_codes_and_suggests_the_nearest():
    assert len(scnc("explain").output.splitlines()) == len(explanations())
    result = scnc("explain", "iland")
    assert (result.exit_code, "Did you mean island?" in result.output) == (2, True)
