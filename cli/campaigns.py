"""What `render` and `simulate` do when their file is a campaign or its record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scnc.cli.common import Failure, explained, find_file, report

if TYPE_CHECKING:
    from scnc.playtest.campaigns.progress import Progress


@contextmanager
def refusals(name: str) -> Iterator[None]:
    from scnc.compiler import CompileError
    from scnc.frontends.campaigns import CampaignError

    try:
        with explained(name):
            yield
    except CompileError as error:
        report(error.diagnostics)
        raise Failure(f"The campaign has errors. {name} is unchanged; if its source has moved, use --source") from None
    except CampaignError as error:
        raise Failure(str(error)) from None


def open_campaign(name: str, paths: Sequence[str]) -> Progress | None:
    """A record's progress, a campaign at its start, or None for any other file."""
    from scnc.compiler.tools.building import is_campaign
    from scnc.frontends.campaigns import CampaignRecord
    from scnc.frontends.playing.campaigns.record import compile_campaign
    from scnc.frontends.playing.stored import CAMPAIGN_RECORD, holds
    from scnc.playtest.campaigns.progress import Progress

    path = find_file(name, quiet=True)
    with refusals(name):
        if path.suffix == ".scn":
            return Progress(compile_campaign(find_file(name), paths)) if is_campaign(path) else None
        return CampaignRecord(path, paths=paths).progress if holds(path, CAMPAIGN_RECORD) else None
