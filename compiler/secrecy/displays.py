"""Refuses to show on a counter, a track or the map what not everyone who sees it may know."""

from scnc.compiler import ir
from scnc.compiler.model import Model
from scnc.compiler.secrecy.knowledge import Known
from scnc.compiler.secrecy.reading import SecretReader
from scnc.dsl.diagnostics import Mistake, Related


def check_what_is_shown(model: Model) -> None:
    box, reader = model.box, SecretReader(model)
    on_counters = [value for values in box.shown.values() for value in values.values()]
    on_tracks = [value for track in box.tracks.values() for value in (track.position, track.low, track.high)]
    for value in filter(None, (*on_counters, *on_tracks, box.holder)):
        # A counter's values are shown only to those who know what it is.
        known = Known(is_shown=True, is_on_a_space=True) if value in on_counters else Known()
        arguments = ir.local_values(range(len(value.parameters)))
        for leak in reader.read(ir.Call(value, arguments), dict.fromkeys(arguments, known)).leaks[:1]:
            message = f"Everyone would see this, and it depends on {leak.what}"
            related = [Related("the secret", leak.secret.span)]
            model.diagnostics.append(Mistake("secret-leak", message, value.span, None, related).diagnostic)
