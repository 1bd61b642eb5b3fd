"""Checks a campaign's declarations against the scenarios that it plays."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

from scnc.compiler import types
from scnc.compiler.campaigns import plan
from scnc.compiler.campaigns.paths import check_paths
from scnc.compiler.campaigns.verdicts import awards_in_play, verdicts_of
from scnc.compiler.check.constants import constant_number
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Abandoned, Model, Variable, label_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related
from scnc.dsl.reading import whole_number
from scnc.runtime.program import Program

# Gives a scenario's file, Model and Program, or raises Mistake or Abandoned.
Opener = Callable[[syntax.Name | syntax.Text], tuple[Path, Model, Program]]
_Declaration = syntax.Chapter | syntax.Carried | syntax.Advantage
D = TypeVar("D", bound=_Declaration)
_FORMS = "Write `Ford is done`, `Ford.ending == Raided`, `points[Red] >= 3` or `max(points) >= 3`, joined by and, or."


def read_campaign(model: Model, open_scenario: Opener, fill: Callable[[str], str]) -> plan.Campaign | None:
    """The campaign, if the main file is one and has no errors. Mistakes go to the model's diagnostics."""
    for module in model.modules:
        if model.is_campaign and module is model.main:
            continue
        stray = next((node for node in module.parsed.declarations if isinstance(node, _Declaration)), None)
        if stray is not None:
            help = 'Head its file `campaign "Title"`.'
            model.diagnostics.append(
                Mistake("misplaced", "This belongs in a campaign", stray.name.span, help).diagnostic
            )
    if not model.is_campaign:
        return None
    campaign = _Reader(model, open_scenario, fill).read()
    if not model.has_errors:
        check_paths(campaign, model)
    return None if model.has_errors else campaign


class _Reader:
    def __init__(self, model: Model, open_scenario: Opener, fill: Callable[[str], str]) -> None:
        self.fill = fill  # Puts the figures into a label.
        self.model, self.open_scenario, self.scope = model, open_scenario, Scope(model, model.main)
        self.campaign = plan.Campaign(model.title, tuple(player.name for player in model.players))
        self.scenarios: dict[str, Model] = {}
        self.declared: dict[str, syntax.Name] = {}

    def read(self) -> plan.Campaign:
        main, model = self.model.main, self.model
        with model.reporting():
            if not model.has_errors and not (model.players and main.declarations(syntax.Chapter)):
                heading = main.declarations(syntax.Heading)[0]
                raise Mistake("incomplete", "A campaign needs `players` and at least one `chapter`", heading.span)
        self.declare_each(syntax.Carried, self.carried)
        self.declare_each(syntax.Chapter, self.chapter)
        self.declare_each(syntax.Advantage, self.advantage)
        for node in main.declarations(syntax.Chapter):
            chapter = self.campaign.chapters.get(node.name.text)
            if chapter and chapter.span == node.name.span:
                for line in node.lines:
                    with model.reporting():
                        self.line(chapter, line)
        return self.campaign

    def declare_each(self, sort: type[D], declare: Callable[[D], None]) -> None:
        for node in self.model.main.declarations(sort):
            with self.model.reporting():
                first = self.declared.setdefault(node.name.text, node.name)
                if first is not node.name:
                    related = [Related("the other", first.span)]
                    raise Mistake("duplicate-name", f"{first.text} is declared twice", node.name.span, related=related)
                declare(node)

    def among(self, node: syntax.Node, what: str, names: Collection[str]) -> str:
        if not isinstance(node, syntax.Name):
            raise Mistake("wrong-type", f"Name {types.with_article(what)} here", node.span)
        if node.text not in names:
            if node.text in self.declared and self.model.has_errors:
                raise Abandoned
            raise self.scope.unknown(what, node, names, f"There are: {', '.join(names) or 'none'}.")
        return node.text

    def carried(self, node: syntax.Carried) -> None:
        kind = self.scope.type(node.type)
        enum = self.model.enums.get(kind.name)
        if kind not in (types.NUMBER, types.FLAG, types.PLAYER) and not (enum and enum.node):
            help = "Use a number, a flag, a Player or an enumeration."
            raise Mistake("wrong-type", f"{kind.spoken().capitalize()} cannot be carried", node.type.span, help)
        choices = _choices(self.model, kind)
        default: int | str | None = None
        if node.default is not None:
            number = constant_number(self.scope, node.default, kind)
            default = choices[number] if choices else number
        name = node.name.text
        self.campaign.carried[name] = plan.Carried(
            name, self.fill(node.label.words.text), node.name.span, str(kind), choices, default
        )

    def chapter(self, node: syntax.Chapter) -> None:
        path, scenario, program = self.open_scenario(node.scenario)
        if scenario.play is None or set(program.players) != set(self.campaign.players):
            message = f"{path.name} cannot be played by {' and '.join(self.campaign.players) or 'nobody'}"
            help = f"It needs the campaign's players and a `play` block. It has {', '.join(program.players) or 'none'}."
            raise Mistake("wrong-sort", message, node.scenario.span, help)
        name = node.name.text
        label = self.fill(label_of(node.label).text) or program.title
        self.scenarios[name] = scenario
        verdicts, awards = verdicts_of(scenario), awards_in_play(scenario)
        gives_points = awards or any(verdict.points != 0 for verdict in verdicts.values())
        self.campaign.chapters[name] = plan.Chapter(
            name, label, node.name.span, path, scenario, program, verdicts, awards, None if gives_points else 0
        )

    def stored(self, chapter: str, name: syntax.Node, role: str) -> Variable:
        """An option of a chapter's scenario, or one of its open variables."""
        known = {
            one.name: one
            for one in self.scenarios[chapter].variables
            if one.role == role and not one.keys and not one.secret
        }
        return known[self.among(name, f"{role} of {chapter}", known)]

    def advantage(self, node: syntax.Advantage) -> None:
        chapter = self.among(node.chapter, "chapter", self.campaign.chapters)
        option = self.stored(chapter, node.option, "option")
        if option.type != types.Type("set", types.PLAYER):
            message = (
                f"{option.name} is {option.type.spoken()}, but an advantage needs a set of Player, to hold its buyers"
            )
            raise Mistake("wrong-type", message, node.option.span, related=[Related("declared here", option.span)])
        name, cost = node.name.text, whole_number(node.cost)
        self.campaign.advantages[name] = plan.Advantage(
            name, self.fill(node.label.words.text), cost, chapter, option.name
        )

    def line(self, chapter: plan.Chapter, node: syntax.Node) -> None:
        scenario = self.scenarios[chapter.name]
        if isinstance(node, syntax.MostPoints):
            chapter.most_points = whole_number(node.points)
        elif isinstance(node, syntax.Prerequisite):
            chapter.prerequisites.append((self.fill(node.label.words.text), self.condition(node.condition)))
        elif isinstance(node, syntax.ChapterOption):
            option = self.stored(chapter.name, node.name, "option")
            if option.name in chapter.options or any(
                (one.chapter, one.option) == (chapter.name, option.name) for one in self.campaign.advantages.values()
            ):
                raise Mistake("duplicate-name", f"{option.name} is already set for {chapter.name}", node.name.span)
            chapter.options[option.name] = self.option_value(node.value, option, scenario)
        elif isinstance(node, syntax.Carry):
            carried = self.campaign.carried[self.among(node.name, "carried value", self.campaign.carried)]
            condition = self.condition(node.condition) if node.condition else plan.ALWAYS
            chapter.carries.append(
                plan.Carry(carried.name, self.carry_value(node.value, carried, chapter.name), condition)
            )

    def option_value(self, node: syntax.Expr, option: Variable, scenario: Model) -> plan.Source:
        choices = _choices(scenario, option.type)
        carried = self.campaign.carried.get(_word(node))
        if carried:
            _need_fit(node, (carried.type, carried.choices), (str(option.type), choices))
            return plan.Source("carried", node.span, carried.name)
        if choices:
            members = scenario.enums[option.type.name].members
            choices = tuple(members[index].name for index in option.choices) if option.choices else choices
            chosen = self.among(node, f"value of {option.name}", [*choices, *self.campaign.carried])
            return plan.Source("constant", node.span, constant=chosen)
        if option.type not in (types.NUMBER, types.FLAG):
            raise Mistake("wrong-type", f"A campaign cannot set {option.type.spoken()} this way", node.span)
        value = constant_number(self.scope, node, option.type)
        if option.range and not option.range[0] <= value <= option.range[1]:
            raise Mistake("bad-setting", "{} must be from {} to {}".format(option.name, *option.range), node.span)
        if option.choices and value not in option.choices:
            assert isinstance(option.node, syntax.Option) and option.node.allowed is not None
            raise Mistake("bad-setting", f"{option.name} must be among {option.node.allowed.span.text}", node.span)
        return plan.Source("constant", node.span, constant=value)

    def carry_value(self, node: syntax.Expr, carried: plan.Carried, chapter: str) -> plan.Source:
        word, wanted = _word(node), (carried.type, carried.choices)
        if word == "winner":
            _need_fit(node, ("Player", _choices(self.model, types.PLAYER)), wanted)
            return plan.Source("winner", node.span)
        if isinstance(node, syntax.Index):
            _need_fit(node, ("number", ()), wanted)
            return plan.Source("points", node.span, self.whose(node))
        if word in carried.choices:
            return plan.Source("constant", node.span, constant=word)
        if not carried.choices and (word in ("yes", "no") or not isinstance(node, syntax.Name)):
            number = constant_number(self.scope, node, types.Type(carried.type))
            return plan.Source("constant", node.span, constant=number)
        variable = self.stored(chapter, node, "variable")
        _need_fit(node, (str(variable.type), _choices(self.scenarios[chapter], variable.type)), wanted)
        return plan.Source("variable", node.span, variable.name)

    def whose(self, node: syntax.Expr) -> str:
        if isinstance(node, syntax.Index) and node.subject.span.text == "points" and len(node.keys) == 1:
            return self.among(node.keys[0], "player", self.campaign.players)
        if isinstance(node, syntax.Call) and [argument.span.text for argument in node.arguments] == ["points"]:
            return self.among(node.name, "way to count points", plan.OVER_PLAYERS)
        raise Mistake("misplaced", "A campaign cannot test this", node.span, _FORMS)

    def condition(self, node: syntax.Expr) -> plan.Condition:
        chapters = self.campaign.chapters
        match node:
            case syntax.And() | syntax.Or():
                return plan.Joined(isinstance(node, syntax.And), tuple(map(self.condition, node.terms)))
            case syntax.Is(negated=None, second=None, complement=None) if node.first.text == "done":
                name = self.among(node.subject, "chapter", chapters)
                return plan.Ended(name, frozenset(chapters[name].endings))
            case syntax.Compare(operator=">=" | ">", right=syntax.Number() as number):
                whose, least = self.whose(node.left), whole_number(number)
                return plan.Earned(whose, least + 1 if node.operator == ">" else least, node.span)
            case syntax.Compare(operator="==" | "!=" | "in", left=syntax.Attribute() as left) if (
                left.name.text == "ending"
            ):
                name = self.among(left.subject, "chapter", chapters)
                written = node.right.items if isinstance(node.right, syntax.ListOf) else (node.right,)
                named = frozenset(self.among(one, f"ending of {name}", chapters[name].endings) for one in written)
                return plan.Ended(name, frozenset(chapters[name].endings) - named if node.operator == "!=" else named)
        raise Mistake("misplaced", "A campaign cannot test this", node.span, _FORMS)


def _word(node: syntax.Expr) -> str:
    return node.text if isinstance(node, syntax.Name | syntax.Text) else ""


def _choices(model: Model, kind: types.Type) -> tuple[str, ...]:
    if kind == types.PLAYER:
        return tuple(seat.name for seat in (*model.players, model.nobody))
    enum = model.enums.get(kind.name)
    return tuple(member.name for member in enum.members) if enum else ()


def _spoken(name: str, choices: tuple[str, ...]) -> str:
    return f"{types.with_article(name)} ({', '.join(choices)})" if choices else types.with_article(name)


def _need_fit(node: syntax.Expr, given: tuple[str, tuple[str, ...]], wanted: tuple[str, tuple[str, ...]]) -> None:
    """Each is a type's name and choices. Two files' enumerations fit if their members' names do."""
    (given_name, given_choices), (wanted_name, wanted_choices) = given, wanted
    fits = set(given_choices) <= set(wanted_choices) if given_choices else given_name == wanted_name
    if not fits:
        message = f"{node.span.text} is {_spoken(*given)}, but {_spoken(*wanted)} is needed here"
        raise Mistake("wrong-type", message, node.span)
