"""Reports for the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from scnc.dsl.diagnostics import display_width, printable
from scnc.frontends.printing.report import fairness, outline
from scnc.frontends.printing.report.blocks import (
    Block,
    Caution,
    Command,
    Rates,
    ReportTable,
    Section,
    figure_columns,
    interval,
    percent,
    share,
)
from scnc.runtime.records import Json

_BAR = 20


def aligned(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> Iterator[str]:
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
            yield from aligned([block.heading, *block.rows], figure_columns(block))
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
            yield from (indent + line for line in aligned(rows, (2, 3)))
            yield from (printable(f"{indent}{name}: {gloss}") for name, gloss in block.glosses.items())


def simulation_text(report: Json, command: Sequence[str]) -> str:
    preface = [fairness.verdict(report), outline.summary(report), outline.legend(report), outline.luck(report)]
    return laid_out([report["title"], *filter(None, preface)], outline.sections(report, command))


def laid_out(heading: Sequence[str], sections: Iterable[Section]) -> str:
    lines = [printable(line) for line in heading]
    for section in sections:
        body = [f"  {line}" for block in section.blocks for line in _lines(block)]
        title = printable(section.title)
        if body or not section.blocks:
            lines += ["", f"=== {title} ===" if section.level == 1 else title, *body]
    return "\n".join(lines) + "\n"
