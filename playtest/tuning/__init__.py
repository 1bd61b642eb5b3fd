"""Learns the weights of a bot's judgement by self-play.

A game takes a second or more and tells little, so there are a few hundred noisy results for a dozen weights or more.
An evolution strategy forgets each generation's games. This keeps them all, in one regression, as Coulom's CLOP does:

1. `trials` plays games in which every seat's weights are scattered about the best so far. Games come in antithetic
   pairs: the same dice, with each weight moved the other way.
2. `margins` says how well each seat did, by the result and by whatever else goes with winning.
3. `surface` fits a parabola to each term's effect, by Bayesian linear regression, and gives the tops as the new best.
   Its prior keeps a weight as it was until the games speak against it.
   `bearing` keeps out the terms that do nothing.
4. `proof` plays the result against the untuned bot, on other dice.

Rounds end at fixed game numbers, and results are counted in order. So the weights depend on the seed and the number
of games alone, and a run that is cut short equals a shorter run.
"""
