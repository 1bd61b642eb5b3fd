"""A scenario with its names resolved and its types checked: what analyses read, and lowering consumes."""

from scnc.compiler.model.art import Art
from scnc.compiler.model.board import BoardDraft
from scnc.compiler.model.box import Bag, Deck, Deployment, Die, HeldFire, Pile, PlaceColumn, Places, Track
from scnc.compiler.model.components import Attribute, Bounds, Box, Details, Enumeration, Family, Member, Variable
from scnc.compiler.model.expressions import Facts, Typed
from scnc.compiler.model.play import Action, Body, Ending, Event, Message, Offer, Parameter, Routine, Trigger
from scnc.compiler.model.rules import Alarm, Clause, ClauseNode, Effect, Movement, Row, Value
from scnc.compiler.model.scenario import Abandoned, BuiltIns, Model
from scnc.compiler.model.symbols import Label, Module, Signature, Symbol, label_of, label_on
from scnc.compiler.model.tests import Test, TestStep, TestSwitches

__all__ = [
    "Abandoned",
    "Action",
    "Art",
    "Alarm",
    "Attribute",
    "BoardDraft",
    "Body",
    "Bag",
    "Bounds",
    "Deck",
    "Deployment",
    "Die",
    "HeldFire",
    "Pile",
    "PlaceColumn",
    "Places",
    "Track",
    "Box",
    "BuiltIns",
    "Clause",
    "ClauseNode",
    "Details",
    "Effect",
    "Ending",
    "Enumeration",
    "Event",
    "Facts",
    "Family",
    "Label",
    "Member",
    "Message",
    "Model",
    "Module",
    "Movement",
    "Offer",
    "Parameter",
    "Routine",
    "Row",
    "Signature",
    "Symbol",
    "Test",
    "TestStep",
    "TestSwitches",
    "Trigger",
    "Typed",
    "Value",
    "Variable",
    "label_of",
    "label_on",
]
