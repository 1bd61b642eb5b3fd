"""Builds Python functions from a Program's instructions.

Every identifier is of our own making, and a designer's text enters only as a constant's value. A node's line number is
its index into the Program's positions plus one, so a traceback says where a rule failed.

Function N is called `fN`, column N is `cN`, slot N is `vN`, and temporaries are `t1`, `t2` and so on.
"""

from scnc.runtime.engine.codegen.bodies import FILENAME, function_code, procedure_code
from scnc.runtime.engine.codegen.dependence import Dependence, Dependences, Use

__all__ = ["FILENAME", "Dependence", "Dependences", "Use", "function_code", "procedure_code"]
