"""The syntax tree. Each class is built by the rule of the same name in `grammar/scn.lark`.

Whichever module here holds a class, it is used as `syntax.Name`.
"""

# ruff: noqa: F403
from scnc.dsl.syntax.amendments import *
from scnc.dsl.syntax.boards import *
from scnc.dsl.syntax.campaigns import *
from scnc.dsl.syntax.components import *
from scnc.dsl.syntax.declarations import *
from scnc.dsl.syntax.expressions import *
from scnc.dsl.syntax.nodes import *
from scnc.dsl.syntax.signatures import *
from scnc.dsl.syntax.statements import *
from scnc.dsl.syntax.tests import *
from scnc.dsl.syntax.words import *
