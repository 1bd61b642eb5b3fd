"""The calls for jobs. A second Worker is asked to `run` one. A server is asked to `start` one, and for `news`."""

import secrets

import attrs

from scnc.frontends.studio.calls import Call, Handler, Refusal
from scnc.frontends.studio.jobs.processes import Process
from scnc.frontends.studio.jobs.work import carry_out
from scnc.runtime.records import Json

_MOST_AT_ONCE = 8


@attrs.define
class _Jobs:
    processes: dict[str, Process] = attrs.Factory(dict)


async def _start(call: Call) -> Json:
    processes = call.state(_Jobs).processes
    if len(processes) >= _MOST_AT_ONCE:
        for ticket in [ticket for ticket, process in processes.items() if process.has_ended]:
            del processes[ticket]
    if len(processes) >= _MOST_AT_ONCE:
        raise Refusal("The studio is busy with other work. Stop some of it, or wait")
    ticket = secrets.token_hex(8)
    processes[ticket] = Process(call.host.project.folder.root, call.host.packages, call.fields)
    return {"ticket": ticket}


async def _news(call: Call) -> Json:
    processes, ticket = call.state(_Jobs).processes, call.text("ticket")
    if ticket not in processes:
        raise Refusal("This work was lost when the studio stopped. Start it again")
    standing = await processes[ticket].standing()
    if standing["reply"]:
        processes.pop(ticket, None)
    return standing


async def _stop(call: Call) -> Json:
    if process := call.state(_Jobs).processes.pop(call.text("ticket"), None):
        await process.stop()
    return {}


def _prepare(call: Call) -> Json:
    """It only has a Worker start, before its first job."""
    return {}


def _report(call: Call) -> Json:
    from scnc.frontends.studio.jobs.playtesting import report_so_far  # Slow to import, and seldom needed.

    return report_so_far(call)


CALLS: dict[str, Handler] = {
    "prepare": _prepare,
    "run": carry_out,
    "start": _start,
    "news": _news,
    "stop": _stop,
    "report": _report,
}
