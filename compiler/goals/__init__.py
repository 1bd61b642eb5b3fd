"""The derived heuristic: how far a position is from each ending and trigger, worked out from the rules alone.

The method is backward chaining over a relaxed problem, like the additive heuristic of classical planning. Here the
chaining is done once, by the compiler, and leaves functions that a Program runs on any position.

1. `causes` runs through the rules symbolically. For each statement that changes something it records the *way* there:
   the choices that someone makes, and the conditions that must hold.
2. `distance` puts a way's conditions in negation normal form. A way costs the sum of its tests, for the best of its
   choices. A test that holds costs 0, and one of where a piece stands costs the journey (`travel`).
3. Any other test is regressed through the statements that could make it true (`regression`). It costs the cheapest of
   the ways to those, which is step 2 again.

The problem is relaxed in that no step undoes another, nobody resists, and whatever depends on a roll or an answer is
taken to hold. So an estimate is no bound, and HOPELESS is no proof. It only orders moves, and never decides a rule.

The invariant is that every expression written is closed: a test is used only inside the loops that bind all of its
slots, and is dropped if it cannot be, or if it mentions `ir.Unknown`. Substitution gives each loop a fresh slot, so no
slot is captured.

It ends because a chain never follows the same target twice and has a greatest depth, as do the bodies entered and the
calls inlined. Substitution, which alone can blow up, draws on a budget of work. When that runs out the goal is tried
again with a shorter chain, and at last is given no estimate.

`judgement` draws on the same causes for the cheap values by which a bot judges a position without advice.
"""

from scnc.compiler.goals.distance import HOPELESS
from scnc.compiler.goals.estimates import distance_name, with_distances
from scnc.compiler.goals.judgement import with_judgement

__all__ = ["HOPELESS", "distance_name", "with_distances", "with_judgement"]
