"""An abstract interpreter, which works out everything that could ever happen in a game.

The algorithm. The rules are run on abstract values (`domain`), each of which stands for a set of real ones. One
`World` holds a value for every variable, for every field of every class of pieces and for every parameter of every
body, and the changes that could be made to the map. It takes no account of time: an assignment joins its value to
what is there, and removes nothing. Only locals are followed from statement to statement, in a `Frame`, which each
condition narrows. A task, such as a body or an action, notes which parts of the world it read. When one of those
grows the task goes back on the worklist, and when the worklist is empty the world is a fixed point.

The invariant. At the fixed point, the world covers every position of every game, for every roll of the dice, every
choice and every setting of the options. To keep it so, each node's meaning must include all that the node could give
or do, and TOP is always a right answer. So "possible" may be wrong, but "impossible" is a proof.

Why it ends. The world only grows. There are finitely many spaces, members and classes of pieces, so only numbers and
the lengths of lists could grow for ever, and those are widened to infinity after a few growths. A `Budget` of steps
bounds the time as well. When it is spent, GaveUp is raised and nothing is proved.

Each layer extends the one before: `Queries` looks things up in the world, `Evaluator` gives expressions their meaning,
`Narrower` assumes conditions, `Executor` runs statements, and `Interpreter` keeps the worklist.

`review` goes over the fixed point again with time and quantities in mind, and `marches` works out how far pieces get.

See Cousot and Cousot, "Abstract interpretation" (POPL 1977), for the method and for widening.
"""
