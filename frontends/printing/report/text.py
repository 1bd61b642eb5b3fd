"""Reports for the terminal."""

from collections.abc import Iterator, Sequence

from scnc.dsl.diagnostics import display_width, either, printable
from scnc.frontends.printing.report import outline
from scnc.frontends.printing.report.blocks import (
    Block,
    Caution,
    Command,
    Rates,
    ReportTable,
    counted,
    figure_columns,
    interval,
    percent,
    share,
)
from scnc.frontends.shell import command_line
from scnc.runtime.records import Json

_BAR = 20


def _aligned(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> Iterator[str]:
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - display_width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (
            gap + cell if place in right else cell + gap
            for place, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        yield "  ".join(cells).rstrip()


def _lines(block: Block) -> Iterator[str]:
    match block:
        case str():
            yield printable(block)
        case Caution():
            yield printable(f"Warning: {block.words}")
        case Command():
            yield printable(f"  {block.line}")
        case ReportTable():
            yield from _aligned([block.heading, *block.rows], figure_columns(block))
        case Rates():
            rows = [
                [name, ("#" * round(_BAR * rate["rate"])).ljust(_BAR, "."), share(rate)]
                + [percent(rate["rate"]), f"({interval(rate)})", remark]
                for name, rate, remark in block.rows
            ]
            indent = ""
            if block.caption:
                yield printable(block.caption)
                indent = "  "
            yield from (indent + line for line in _aligned(rows, (2, 3)))


def simulation_text(report: Json, command: Sequence[str]) -> str:
    lines = [printable(report["title"]), printable(outline.summary(report)), outline.legend(report)]
    for section in outline.sections(report, command):
        body = [f"  {line}" for block in section.blocks for line in _lines(block)]
        title = printable(section.title)
        if body or not section.blocks:
            lines += ["", f"=== {title} ===" if section.level == 1 else title, *body]
    return "\n".join(lines) + "\n"


def exploration_text(report: Json) -> str:
    def row(words: str, entry: Json) -> list[str]:
        length = "" if entry["length"] is None else counted(entry["length"], "action")
        return [entry["status"], length, words, entry["save"] or ""]

    def brief(trigger: Json) -> str:
        return f"{trigger['file']}:{trigger['line']} when {trigger['text']}"

    effort = f"Seed {report['seed']}; {counted(report['actions_tried'], 'action')} tried in {report['seconds']:.1f} s"
    if report["interrupted"]:
        effort += ", then stopped"
    lines = [printable(report["title"]), effort]
    for title, rows in (
        ("Endings", [row(entry["name"], entry) for entry in report["endings"]]),
        ("Triggers", [row(brief(entry), entry) for entry in report["triggers"]]),
    ):
        if rows:
            lines += ["", title, *(f"  {line}" for line in _aligned(rows, (1,)))]
    lines += ["", "Dead ends" if report["dead_ends"] else "No dead end was met."]
    for end in report["dead_ends"]:
        moment = "in set-up" if end["length"] is None else f"after {counted(end['length'], 'action')}"
        doing = f", when {end['player']} does '{end['in_words']}'" if end["action"] else ""
        problem = f"{end['place']}: {end['message']}" if end["place"] else end["message"]
        lines += [printable(f"  {problem}"), printable(f"    Met {moment}{doing}.")]
        if end["save"]:
            lines.append(printable(f"    {command_line(['scnc', 'replay', end['save']])}"))
    goals = (*report["endings"], *report["triggers"])
    statuses = {entry["status"] for entry in goals}
    if "impossible" in statuses:
        lines.append("What is impossible was proved so: `scnc check` says why.")
    if "not found" in statuses:
        lines.append(
            "Every position was tried, so with these options nothing else can happen."
            if report["every_position_tried"]
            else "What was not found may still be possible. Try more --seconds or another --seed."
        )
    if options := {name: None for entry in goals if entry["status"] == "not found" for name in entry["options"]}:
        lines.append(printable(f"It may need another value of {either(list(options))}: try --set."))
    return "\n".join(lines) + "\n"
