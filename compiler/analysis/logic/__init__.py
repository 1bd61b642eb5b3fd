"""The rules in a normal form, so that a check finds a mistake however it is worded.

`terms` rewrites an expression, `rules` lists what each rule does and on what conditions, `solver` says whether
conditions can hold together, and `changes` says whether an effect can alter one.
"""
