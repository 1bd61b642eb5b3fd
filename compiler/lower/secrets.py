"""The further steps of lowering for a scenario with secrets."""

from scnc.compiler.lower.flow import FlowLowering
from scnc.compiler.lower.split import split
from scnc.compiler.model import Model, Variable
from scnc.compiler.secrecy.census import follow_secrets
from scnc.compiler.secrecy.exposures import mark_skips, unseen_firings
from scnc.compiler.secrecy.labels import label_secrets
from scnc.compiler.secrecy.resumes import describe_resumes
from scnc.compiler.units import Units


def split_keeping_secrets(model: Model, flow: FlowLowering, units: Units) -> set[Variable]:
    """Label the procedures and cut them into blocks. Returns the compiler's variables that a sample must forget."""
    taint = follow_secrets(model, flow.procedures, flow.effects)
    unseen = unseen_firings(taint)
    mark_skips(taint.reader, units)
    label_secrets(taint, units, unseen)
    for procedure in flow.procedures:
        split(procedure)
        if procedure.has_secrets:
            describe_resumes(procedure)
    return unseen
