"""The counts behind limits, duties and `did`: what they are kept for, for how long, and how code reads them."""

from collections.abc import Iterator, Sequence

import attrs

from scnc.compiler import ir
from scnc.compiler.check.scope import Scope, wrong_sort
from scnc.compiler.model import Action, Clause, Effect, Model, Offer, Routine, Variable
from scnc.compiler.model.usage import Period, Role, Tally
from scnc.compiler.modifiers import applies
from scnc.compiler.types import NUMBER, PLAYER, Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake

ACTOR = ir.Local(0)


def period_named(scope: Scope, name: syntax.Name) -> Period:
    if not isinstance(scope.module.visible.get(name.text), Routine):
        if name.text == "phase":
            return "phase"
        if name.text == "game":
            return "game"
    symbol = scope.find(name)
    if symbol is None:
        routines = [one for one in scope.module.visible.values() if isinstance(one, Routine)]
        known = ["phase", "game", *(one.name for one in routines if one.role != "procedure")]
        raise scope.unknown("phase or sequence", name, known, f"Write one of: {', '.join(known[:25])}.")
    if not isinstance(symbol, Routine) or symbol.role == "procedure":
        raise wrong_sort(name, symbol, "phase or sequence")
    return symbol


def slot_named(scope: Scope, action: Action, name: syntax.Name) -> int:
    names = [word for word, _ in action.signature]
    if name.text not in names:
        raise scope.unknown(f"part of {action.name}", name, names, f"It has: {', '.join(names)}.")
    return names.index(name.text)


def role_named(scope: Scope, action: Action, each: syntax.Each | None) -> Role:
    """What `for each` speaks of. Without one, or for each `player`, it is the actor."""
    names = [name for name, _ in action.signature]
    if each is None or (each.among is None and each.name.text == "player" and "player" not in names):
        return Role(action, 0)
    word = each.among or each.name
    role = Role(action, slot_named(scope, action, word))
    if role.in_set and each.among is None:
        help = f"Write `for each one in {word.text}`."
        raise Mistake("wrong-type", f"{word.text} is a set, and this counts things one by one", word.span, help)
    if each.among and not role.in_set:
        raise Mistake("wrong-type", f"{word.text} is not a set", word.span, f"Write `for each {word.text}`.")
    if each.among and each.name.text in names:
        message = f"The name {each.name.text} is already taken here"
        raise Mistake("duplicate-name", message, each.name.span, "Choose another.")
    return role


def depth_of_phases(model: Model) -> Variable:
    if model.usage.depth is None:
        model.usage.depth = model.internal("depth", NUMBER, ir.Number(0))
    return model.usage.depth


def offers_of(model: Model, action: Action) -> list[Offer]:
    return [offer for offer in model.offers if action in offer.actions]


def offers_by_phase(model: Model) -> Iterator[tuple[ir.Named, list[Offer]]]:
    """What is offered while each phase is the innermost, and lastly while none is running."""
    for routine in model.routines:
        if routine.member and routine.body:
            yield ir.Named(routine.member), offers_in(routine.body.code)
    outermost = [body for body in (*model.setups, model.play) if body]
    yield ir.Named(model.no_phase), offers_in(tuple(statement for body in outermost for statement in body.code))


def offers_in(code: ir.Code) -> list[Offer]:
    """The offers of actions that this code makes, itself or in the sequences that it runs, but not in phases."""
    offers: list[Offer] = []
    entered: set[Routine] = set()
    pending = [code]
    while pending:
        for statement in ir.statements(pending.pop()):
            if isinstance(statement, ir.Question) and all(action.done for action in statement.offer.actions):
                offers.append(statement.offer)
            elif isinstance(statement, ir.RunRoutine) and statement.routine not in entered:
                entered.add(routine := statement.routine)
                if routine.member is None and routine.body:
                    pending.append(routine.body.code)
    return offers


def new_tally(model: Model, uses: dict[Role, ir.Expr], period: Period) -> Tally:
    """Call this once every offer is known. What could tell a secret is counted for each player apart."""
    first = next(iter(uses))
    variable = model.internal(f"uses_of_{first.action.name}", NUMBER, ir.Number(0))
    variable.span = first.action.span
    in_secret = any(offer.secret for role in uses for offer in offers_of(model, role.action))
    variable.secret = in_secret or not is_open(model, ir.all_of(*uses.values()))
    variable.keys = [("actor", PLAYER)] if variable.secret else []
    variable.keys.append(("subject", Type(first.type.name)))
    if period == "phase":
        variable.keys.append(("depth", depth_of_phases(model).type))
    model.usage.tallies.append(Tally(variable, period, uses))
    return model.usage.tallies[-1]


def entry(model: Model, tally: Tally, actor: ir.Expr, subject: ir.Expr) -> ir.Entry:
    keys = [actor, subject] if tally.variable.secret else [subject]
    if tally.period == "phase":
        keys.append(ir.Var(depth_of_phases(model)))
    return ir.Entry(tally.variable, keys[0] if len(keys) == 1 else ir.list_of(*keys))


def uses_so_far(model: Model, tally: Tally, asker: Role) -> ir.Expr:
    """The count for the subject of an action that is being chosen, with the orders that the actor has sealed."""
    terms: list[ir.Expr] = [entry(model, tally, ACTOR, asker.subject)]
    for role, counts in tally.uses.items():
        if any(offer.sealed for offer in offers_of(model, role.action)):
            terms.append(_sealed_uses(role, counts, asker))
    return terms[0] if len(terms) == 1 else ir.Add(tuple(terms))


def _sealed_uses(role: Role, counts: ir.Expr, asker: Role) -> ir.Expr:
    pattern = [asker.subject if slot == role.slot else ir.NONE for slot in range(1, role.slot + 1)]
    orders = ir.Orders(role.action, ACTOR, ir.list_of(*pattern))
    if counts == ir.YES:
        return ir.Len(orders)
    order = first_free_slot(asker.action)
    given: dict[int, ir.Expr] = {
        slot: ir.Item(ir.Local(order), ir.Number(slot)) for slot in range(1, len(role.action.signature))
    }
    given |= {0: ACTOR, role.subject.slot: asker.subject}
    return ir.Sum(order, orders, filled_in(counts, given, order + 1), ir.Number(1))


def first_free_slot(action: Action) -> int:
    """The one after the action's parameters, its route and a member of a set."""
    return len(action.signature) + 2


def filled_in(code: ir.Expr, given: dict[int, ir.Expr], first_free: int) -> ir.Expr:
    """Code with something given for each parameter, and with the slots of its own loops from `first_free` on."""
    slots = {part.slot for part in ir.walk(code) if isinstance(part, ir.Local | ir.Search)}
    code = ir.renumbered(code, {slot: first_free + slot for slot in slots})
    for slot, value in given.items():
        code = ir.replaced(code, ir.Local(first_free + slot), value)
    return code


def in_terms_of(role: Role, subject: str, clause: Clause, code: ir.Expr) -> ir.Expr:
    """Code that reads a clause's parameters, as code that reads an action's."""
    named = {name: ir.Local(slot) for slot, (name, _) in enumerate(role.action.signature)} | {subject: role.subject}
    given: dict[int, ir.Expr] = {slot: named[name] for slot, (name, _) in enumerate(clause.parameters)}
    return filled_in(code, given, first_free_slot(role.action))


def restate(clause: Clause, subject: str, role: Role, also: ir.Expr) -> None:
    """Among an action's rules, swap a clause for one in the action's own terms that has one more condition."""

    def local(code: ir.Expr) -> ir.Expr:
        return in_terms_of(role, subject, clause, code)

    own = attrs.evolve(clause, parameters=role.action.signature, waivers=[])
    if role.in_set:  # A waiver may lift it from some members and not from others.
        own.condition = ir.Exists(role.subject.slot, ir.Local(role.slot), ir.all_of(local(applies(clause)), also))
        own.effect = Effect.LIMIT if clause.effect is Effect.REQUIRE else clause.effect
    else:
        own.condition = ir.all_of(local(clause.condition), also)
        for waiver in clause.waivers:
            own.waivers.append(attrs.evolve(waiver, parameters=own.parameters, condition=local(waiver.condition)))
    rules = role.action.clauses
    rules[rules.index(clause)] = own


def own_pieces(roles: Sequence[Role]) -> list[Role]:
    """The parameters that plainly offer just the actor's pieces."""
    return [role for role in roles if _is_own(role.action.parameters[role.slot - 1].domain)]


def _is_own(domain: ir.Expr) -> bool:
    match domain:
        case ir.Roster(controller=controller):
            return controller == ACTOR
        case ir.Collect(slot=slot, source=source, condition=condition) if ir.is_selection(domain):
            sides = (ir.controller_of(ir.Local(slot)), ir.Field(ir.PieceField.OWNER, ir.Local(slot)))
            return any(ir.Eq(side, ACTOR) in ir.conjuncts(condition) for side in sides) or _is_own(source)
    return False


def is_open(model: Model, code: ir.Expr) -> bool:
    """Whether every seat could work this out."""
    if not model.has_secrets:
        return True
    from scnc.compiler.secrecy.reading import SecretReader  # Not at the top, since most games have none.

    return not SecretReader(model).read(code, {}).leaks
