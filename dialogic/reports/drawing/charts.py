"""The kinds of chart in a report. Each tells its series apart by shape and lightness too."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...rendering.numbers import Ranged, Share, shown
from ...rendering.palette import FIGURE_FILLS, FIGURE_LINES, GROUP_COLOURS, SIGNS
from .svg import FAINT, INK, RULE, SMALL, WIDTH, Canvas, shortened, text_width, wrapped

MARGIN, _NAME_WIDTH = 6, 185
_WIDE_CELL = 26  # of a heat map, which then has room for its share
_GROUP_SIGNS = "●▲■◆"


class Mark(NamedTuple):
    share: Ranged
    family: str
    keys: Mapping[str, str]  # what finds the spans behind it


class Row(NamedTuple):
    """A group, a repertoire or a time, with one mark for each series."""

    name: str
    marks: Sequence[Mark]
    detail: str = ""
    weight: Ranged | None = None  # its mean dialogical weight


class Chart(NamedTuple):
    title: str
    rows: Sequence[Row]
    series: Sequence[str]  # the legend
    foot: str
    language: str


def stacked_bars(chart: Chart) -> str:
    """One bar a row, divided among the families."""
    canvas = Canvas()
    families = [mark.family for mark in chart.rows[0].marks]
    y = family_legend(canvas, chart.series, families, boxed=True)
    for row in chart.rows:
        for line in wrapped(row.name, WIDTH - 2 * MARGIN) if row.name else ():
            canvas.text(MARGIN, y + 8, line)
            y += 15
        canvas.text(MARGIN, y + 8, row.detail, SMALL, fill=FAINT)
        x, y = float(MARGIN), y + 17
        for name, mark in zip(chart.series, row.marks, strict=True):
            if not (width := mark.share.value * (WIDTH - 2 * MARGIN)) > 0:
                continue
            fill, ink = FIGURE_FILLS[mark.family], ink_on(mark.family)
            text = shown(mark.share.value, language=chart.language)
            with canvas.mark(tip(chart, name, mark), mark.keys):
                canvas.box(x, y, width, 24, fill=fill, stroke=INK, stroke_width=0.6)
                spare = width - text_width(text) - 13
                if spare > 4:
                    canvas.sign(SIGNS[mark.family], x + spare / 2 + 4, y + 12, ink)
                    canvas.text(x + spare / 2 + 13, y + 12, text, fill=ink)
                elif spare > -11:
                    canvas.text(x + width / 2, y + 12, text, fill=ink, text_anchor="middle")
                elif width > 12:
                    canvas.sign(SIGNS[mark.family], x + width / 2, y + 12, ink)
            x += width
        y += 32
    return canvas.document(chart.title, y - 4, chart.foot)


def interval_bars(chart: Chart) -> str:
    """One bar a row, with its interval. The series, if any, are the rows' families."""
    canvas = Canvas()
    families = [each for each in SIGNS if any(row.marks[0].family == each for row in chart.rows)]
    top = family_legend(canvas, chart.series, families, boxed=True) if chart.series else 6.0
    left, scale = _share_axis(canvas, chart, top, 18, WIDTH - 56)
    for at, row in enumerate(chart.rows):
        y, (mark,) = top + 18 * at + 9, row.marks
        with canvas.mark(tip(chart, row.name, mark), mark.keys):
            canvas.text(left - 20, y, shortened(row.name, _NAME_WIDTH), text_anchor="end")
            if chart.series:
                canvas.sign(SIGNS[mark.family], left - 12, y, FIGURE_LINES[mark.family], 3.5)
            fill, width = FIGURE_FILLS[mark.family], scale * mark.share.value
            canvas.box(
                left, y - 6, width, 12, fill=fill, stroke=INK, stroke_width=0.5, class_="bar"
            )
            if math.isfinite(mark.share.low):
                low, high = (left + scale * end for end in (mark.share.low, mark.share.high))
                for start, end, ink in (
                    (low, left + width, ink_on(mark.family)),
                    (left + width, high, INK),
                ):
                    canvas.line(start, y, end, y, ink)
                canvas.line(low, y - 3, low, y + 3, ink_on(mark.family))
                canvas.line(high, y - 3, high, y + 3)
            text = shown(mark.share.value, language=chart.language)
            canvas.text(WIDTH - MARGIN, y, text, text_anchor="end")
    return canvas.document(chart.title, top + 18 * len(chart.rows) + 22, chart.foot)


def interval_dots(chart: Chart) -> str:
    """In each row, a point with its interval for each of up to four series."""
    canvas = Canvas()
    styles = list(zip(_GROUP_SIGNS, GROUP_COLOURS, strict=True))
    top = _flow(canvas, chart.series, styles, [])
    step = 6 * len(chart.series) + 7
    left, scale = _share_axis(canvas, chart, top, step, WIDTH - 22)
    for at, row in enumerate(chart.rows):
        y = top + step * at
        canvas.line(MARGIN, y, WIDTH - 22, y, RULE, stroke_width=0.4)
        canvas.text(left - 10, y + step / 2, shortened(row.name, _NAME_WIDTH), text_anchor="end")
        for place, (name, mark) in enumerate(zip(chart.series, row.marks, strict=True)):
            (sign, colour), level = styles[place], y + 6.5 + 6 * place
            with canvas.mark(tip(chart, f"{row.name}, {name}", mark), mark.keys):
                if math.isfinite(mark.share.low):
                    low, high = (left + scale * end for end in (mark.share.low, mark.share.high))
                    canvas.line(low, level, high, level, colour, stroke_width=1.3)
                canvas.sign(sign, left + scale * mark.share.value, level, colour, 3.2)
    return canvas.document(chart.title, top + step * len(chart.rows) + 22, chart.foot)


def heat_map(chart: Chart) -> str:
    """A grid of shares, darker where larger. The series are its columns."""
    canvas, size = Canvas(), 10.0
    names = [shortened(name, 140, size) for name in chart.series]
    top = max(text_width(name, size) for name in names) + 12
    room = max(WIDTH - 60 - _WIDE_CELL * len(names), 140)  # for the rows' names
    left = min(max(text_width(row.name, size) for row in chart.rows), room) + 20
    cell = min((WIDTH - left - 40) / len(names), _WIDE_CELL)
    step = min(cell, 16)
    largest = max(mark.share.value for row in chart.rows for mark in row.marks) or 1

    def shade(share: float) -> str:
        return "#" + f"{round(255 - 235 * share / largest):02X}" * 3

    for at, name in enumerate(names):
        x = left + cell * (at + 0.5)
        canvas.text(x, top - 5, name, size, transform=f"rotate(-90 {x:.1f} {top - 5:.1f})")
    for at, row in enumerate(chart.rows):
        y = top + step * at
        canvas.text(
            left - 5, y + step / 2, shortened(row.name, room, size), size, text_anchor="end"
        )
        canvas.text(left + cell * len(names) + 4, y + step / 2, row.detail, size, fill=FAINT)
        for place, mark in enumerate(row.marks):
            square = left + cell * place, y, cell, step
            if not mark.share.value:
                canvas.box(*square, fill="none", stroke=RULE, stroke_width=0.4)
                continue
            with canvas.mark(tip(chart, f"{row.name} → {chart.series[place]}", mark), mark.keys):
                canvas.box(*square, fill=shade(mark.share.value), stroke=RULE, stroke_width=0.4)
                if cell == _WIDE_CELL:
                    text = f"{mark.share.value:.0%}"
                    ink = "#FFFFFF" if mark.share.value > 0.58 * largest else INK
                    x = left + cell * (place + 0.5)
                    canvas.text(x, y + step / 2, text, size, fill=ink, text_anchor="middle")
    y, left = top + step * len(chart.rows) + 10, min(left, WIDTH - 180)
    for tenth in range(11):
        canvas.box(left + 12 * tenth, y, 12, 9, fill=shade(largest * tenth / 10), stroke=RULE)
    canvas.text(left - 5, y + 4.5, "0%", size, text_anchor="end")
    canvas.text(left + 137, y + 4.5, shown(Share(largest), language=chart.language), size)
    return canvas.document(chart.title, y + 14, chart.foot)


def family_legend(
    canvas: Canvas, names: Sequence[str], families: Sequence[str], boxed: bool, top: float = 0
) -> float:
    """Draws each family's sign and name. Gives where the chart can start."""
    styles = [(SIGNS[each], ink_on(each) if boxed else FIGURE_LINES[each]) for each in families]
    return _flow(canvas, names, styles, [FIGURE_FILLS[each] for each in families if boxed], top)


def _flow(
    canvas: Canvas,
    names: Sequence[str],
    styles: Sequence[tuple[str, str]],
    boxes: Sequence[str],
    top: float = 0,
) -> float:
    """A legend in as many lines as it needs. Gives where the chart can start."""
    x, y = float(MARGIN), top + 14
    for at, name in enumerate(shortened(name, WIDTH - 40) for name in names):
        if x > MARGIN and x + 22 + text_width(name) > WIDTH - MARGIN:
            x, y = MARGIN, y + 18
        if boxes:
            canvas.box(x, y - 7.5, 17, 15, fill=boxes[at], stroke=INK, stroke_width=0.6)
        canvas.sign(styles[at][0], x + 8.5, y, styles[at][1])
        canvas.text(x + 22, y, name)
        x += 36 + text_width(name)
    return y + 16


def _share_axis(
    canvas: Canvas, chart: Chart, top: float, step: float, right: float
) -> tuple[float, float]:
    """Draws the grid beside the rows' names. Gives where 0 is, and the length of a share of 1."""
    left = min(max(text_width(row.name) for row in chart.rows), _NAME_WIDTH) + 28
    ticks, bottom = share_ticks(chart), top + step * len(chart.rows)
    scale = (right - left) / ticks[-1]
    for tick in ticks:
        x = left + scale * tick
        canvas.line(x, top, x, bottom + 3, RULE, stroke_width=0.6)
        canvas.text(x, bottom + 12, f"{tick:.0%}", SMALL, text_anchor="middle")
    return left, scale


def share_ticks(chart: Chart) -> list[float]:
    """Round shares from 0 up to the chart's largest."""
    ends = (end for row in chart.rows for mark in row.marks for end in vars(mark.share).values())
    largest = max(0.01, *filter(math.isfinite, ends))
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if largest <= 5 * step)
    return [step * at for at in range(math.ceil(largest / step - 1e-9) + 1)]


def ink_on(family: str) -> str:
    return "#FFFFFF" if family == "maintenance" else INK


def tip(chart: Chart, name: str, mark: Mark) -> str:
    return f"{name}: {shown(mark.share, language=chart.language)}"


def weight_ticks(rows: Sequence[Row], scale: tuple[float, float]) -> list[float]:
    """Round weights that span the rows' intervals, as far as these lie within the scale."""
    ends = [end for row in rows if row.weight for end in vars(row.weight).values()]
    low, high = (pick(filter(math.isfinite, ends), default=scale[0]) for pick in (min, max))
    low, high = max(low, scale[0]), min(high, scale[1])
    reach = max(high - low, (scale[1] - scale[0]) / 5) or 1
    power = 10 ** math.floor(math.log10(reach / 4))
    step = next(power * each for each in (1, 2, 5, 10) if reach <= 4 * power * each)
    first = math.floor(low / step + 1e-9)
    return [step * at for at in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]


def short_number(value: float, language: str) -> str:
    """A number on an axis, with no trailing zeros."""
    return f"{value:z.4g}".replace("-", "−").replace(".", "," if language == "it" else ".")
