"""The rules in a normal form, so that a check finds a mistake however it is worded.

`terms` rewrites an expression. `reader` lists the `steps` of a rule, and `rules` keeps them. `solver` says whether
conditions can hold together, and `changes` whether a step can alter one.
"""
