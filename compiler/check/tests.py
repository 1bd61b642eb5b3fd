"""Checks `test` blocks. Each expectation becomes a value that the test runner reads."""

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block
from scnc.compiler.check.scope import BROKEN, Scope, wrong_sort
from scnc.compiler.model import (
    Action,
    Body,
    Clause,
    Effect,
    Ending,
    Member,
    Message,
    Model,
    Module,
    Offer,
    Test,
    TestStep,
    TestSwitches,
    Typed,
    Value,
    Variable,
)
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related
from scnc.dsl.reading import sides_of, whole_number
from scnc.dsl.source import Span
from scnc.runtime.records import words_of

TEST_OPTION = "test#"


def check_tests(model: Model) -> None:
    """Check the tests of the main file and its companion. Rule sets' own tests are left to them."""
    model.test_switches = TestSwitches(
        skip_phase=model.internal("skip_phase", types.PHASE, ir.Named(model.no_phase)),
        skip_player=model.internal("skip_player", types.maybe(types.PLAYER), ir.NONE),
        test=model.internal(TEST_OPTION, types.NUMBER, ir.Number(0)),
    )
    model.test_switches.test.role = "option"
    titles: dict[str, Test] = {}
    for module in model.modules[model.modules.index(model.main) :]:
        for node in module.declarations(syntax.Test):
            with model.reporting():
                test = Test(node.title.text, node.title.span)
                if (earlier := titles.setdefault(test.name, test)) is not test:
                    raise Mistake(
                        "duplicate-name",
                        "Another test has this name",
                        test.span,
                        related=[Related("this one", earlier.span)],
                    )
                _test(model, module, test, node)
                model.tests.append(test)
    if model.tests and model.play is None:
        model.play = _idling(model)


def _idling(model: Model) -> Body:
    """With no `play` block, a test's game waits for the referee once its `given` has run."""
    span = Span(model.main.parsed.source, 0, 0)
    offer = Offer(span, Message("prompt", ["There is no `play` block"], []), [Action("wait", span, model.main)])
    model.actions += offer.actions
    model.offers.append(offer)
    referee = ir.list_of(ir.Named(model.enums["Player"].members[-1]))
    return Body((ir.Question(offer, referee, ir.EMPTY, (), ()),), [], span)


def _test(model: Model, module: Module, test: Test, node: syntax.Test) -> None:
    named: dict[str, Variable] = {}
    names: dict[str, Typed] = {}
    for step in node.steps:
        scope = Scope(model, module, names=names.copy())
        with model.reporting():
            if _comes_too_late(step, test):
                raise Mistake("misplaced", "A test has one `given`, and it and the options come before play", step.span)
            if isinstance(step, syntax.Given):
                test.given = Block(scope, directs=True, named_pieces=named).body(step.body, step.span)
                names = {name: typed for name, typed in scope.names.items() if typed is BROKEN}
                names |= {name: Typed(variable.type, ir.Var(variable)) for name, variable in named.items()}
                test.skips = any(isinstance(one, syntax.Skip) for one in syntax.walk(step))
                hidden = (one.name for one in syntax.walk(step) if isinstance(one, syntax.Place) and one.hidden)
                for name in (name.text for name in hidden if name and name.text in named):
                    test.pieces[name] = _value(scope, step, names[name])
            else:
                test.steps.append(TestStep(step, _step(scope, step)))
                _name_hidden_units(scope, test, step)
    checks = (syntax.Expect, syntax.ExpectNames, syntax.ExpectHeard, syntax.Refuse, syntax.Do)
    if not any(isinstance(step, checks) for step in node.steps):
        raise Mistake("incomplete", "This test checks nothing", test.span, "Add `expect`, `do` or `refuse`.")


def _name_hidden_units(scope: Scope, test: Test, step: syntax.Node) -> None:
    """A test can name a face-down unit in any player's action, though that player could only point at it."""
    words = words_of(step.action) if isinstance(step, syntax.Do | syntax.Refuse) else []
    for kind in scope.model.box.order_of_battle:
        is_also_a_place = scope.module.visible.get(kind.name) is not kind
        if kind.name in words and kind.piece is None and not is_also_a_place:
            test.pieces[kind.name] = _value(scope, step, scope.as_piece(Typed(kind.type, ir.Named(kind))))


def _comes_too_late(step: syntax.Node, test: Test) -> bool:
    if isinstance(step, syntax.Given) and test.given:
        return True
    preparations = (syntax.SetOption, syntax.SetSeed, syntax.FixedDice)
    has_started = any(not isinstance(other.node, preparations) for other in test.steps)
    return has_started and isinstance(step, syntax.Given | syntax.SetOption | syntax.SetSeed)


def _are_dice(model: Model, step: syntax.FixedDice) -> bool:
    named = {face.name for die in model.box.dice for face in die.members if step.mode != "random"}
    if any(isinstance(face, syntax.Name) and face.text not in named for face in step.faces):
        return False
    if step.mode is None:
        return bool(step.faces)
    if step.mode == "always":
        return len(step.faces) == 1
    return step.mode == "random" and len(step.faces) <= 1


def _seat(scope: Scope, name: syntax.Name) -> None:
    seat = scope.symbol(name, "player", Member)
    if seat.type != types.PLAYER:
        raise wrong_sort(name, seat, "player")


def _step(scope: Scope, step: syntax.Node) -> tuple[str, ...]:
    match step:
        case syntax.SetOption():
            option = scope.symbol(step.name, "option", Variable)
            if option.role != "option":
                raise wrong_sort(step.name, option, "option")
        case syntax.SetSeed():
            whole_number(step.number)
        case syntax.FixedDice():
            if not _are_dice(scope.model, step):
                raise Mistake(
                    "bad-setting",
                    "These are not dice",
                    step.span,
                    "Write `dice 6 5 1`, `dice always 6` or `dice random`. A die with faces is given by their names.",
                )
        case syntax.Do() | syntax.Refuse():
            _seat(scope, step.player)
        case syntax.ExpectNames():
            for name in step.names:
                if step.what != "ending":
                    _seat(scope, name)
                elif name.text != "none":
                    scope.symbol(name, "ending", Ending)
        case syntax.ExpectHeard():
            return (_value(scope, step, Typed(types.PLAYER, scope.expect(step.player, types.PLAYER))),)
        case syntax.Expect():
            verdict = _value(scope, step, scope.condition(step.condition))
            return (verdict, *(_value(scope, side, scope.check(side)) for side in sides_of(step.condition)))
    return ()


def is_expectation(value: Value) -> bool:
    return value.name.startswith("expect#")


def _value(scope: Scope, node: syntax.Node, typed: Typed) -> str:
    name = f"expect#{len(scope.model.values)}"
    base = Clause("", node.span, scope.module, Effect.BASE, [], amount=typed.code)
    scope.model.values.append(Value(name, node.span, scope.module, [], typed.type, base))
    return name
