"""All that the front ends, playtesting and the commands may ask of the compiler. It is not public API.

Nothing here hands out a scope, the IR or a stage of lowering, so those can change without a tool noticing. There is a
module for each job, and this one imports none of them, so a command loads only what it uses.
"""
