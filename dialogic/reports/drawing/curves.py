"""The mean weight and the families from one time to the next."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from ...rendering.numbers import Ranged, shown
from ...rendering.palette import FIGURE_LINES, SIGNS
from .charts import MARGIN, Chart, family_legend, share_ticks, short_number, tip, weight_ticks
from .svg import INK, RULE, SMALL, WIDTH, Canvas, points, text_width, wrapped

_LEFT = 44
_DASHES = ("none", "7 3", "2 3", "8 3 2 3")
FEW_TIMES = 6  # up to which each has its size under its name
_MANY = 12  # times; past that, the marks are small


class WeightAxis(NamedTuple):
    title: str
    scale: tuple[float, float]  # the least and the greatest weight that a repertoire can have


def curves(chart: Chart, times: Sequence[float], axis: WeightAxis, bands: bool) -> str:
    """The mean weight above, and each family's share below. `times` ascend, and space the rows.

    Intervals are drawn as `bands`, or else as whiskers.
    """
    canvas = Canvas()
    room = WIDTH - MARGIN - _LEFT
    inset = max(room / len(times) / 2, 32)
    stretch = (room - 2 * inset) / (times[-1] - times[0] or 1)
    xs = [_LEFT + inset + stretch * (time - times[0]) for time in times]
    radius = 4.0 if len(times) <= _MANY else 2.5

    top = 0.0
    weights = [(x, row, row.weight) for x, row in zip(xs, chart.rows, strict=True) if row.weight]
    if weights := [each for each in weights if math.isfinite(each[2].value)]:
        canvas.text(MARGIN, 12, axis.title)
        ticks = weight_ticks(chart.rows, axis.scale)
        level = _grid(canvas, {each: short_number(each, chart.language) for each in ticks}, 30, 90)
        _curve(canvas, [(x, weight) for x, _, weight in weights], level, INK, "none", bands)
        for x, row, weight in weights:
            keys = {key: value for key, value in row.marks[0].keys.items() if key != "family"}
            with canvas.mark(f"{row.name}: {shown(weight, language=chart.language)}", keys):
                canvas.sign("●", x, level(weight.value), INK, radius - 0.5)
        top = 130

    families = [mark.family for mark in chart.rows[0].marks]
    top = family_legend(canvas, chart.series, families, boxed=False, top=top) + 4
    level = _grid(canvas, {each: f"{each:.0%}" for each in share_ticks(chart)}, top, 160)
    for place, (name, family) in enumerate(zip(chart.series, families, strict=True)):
        colour, aside = FIGURE_LINES[family], 7 * (place - (len(families) - 1) / 2) * (not bands)
        marks = [(x + aside, row, row.marks[place]) for x, row in zip(xs, chart.rows, strict=True)]
        shares = [(x, mark.share) for x, _, mark in marks]
        _curve(canvas, shares, level, colour, _DASHES[place], bands)
        for x, row, mark in marks:
            with canvas.mark(tip(chart, f"{row.name}, {name}", mark), mark.keys):
                canvas.sign(SIGNS[family], x, level(mark.share.value), colour, radius)
    end = _name_times(canvas, chart, xs, top + 160, max(2 * inset - 2, 70))
    return canvas.document(chart.title, end + 12, chart.foot)


def _grid(
    canvas: Canvas, ticks: dict[float, str], top: float, height: float
) -> Callable[[float], float]:
    """Draws a line at each tick. Gives the function from a value to its height on the page."""
    low, high = min(ticks), max(ticks)

    def level(value: float) -> float:
        return top + height * (high - min(max(value, low), high)) / (high - low)

    for tick, text in ticks.items():
        canvas.line(_LEFT, level(tick), WIDTH - MARGIN, level(tick), RULE, stroke_width=0.6)
        canvas.text(_LEFT - 5, level(tick), text, SMALL, text_anchor="end")
    return level


def _curve(
    canvas: Canvas,
    values: Sequence[tuple[float, Ranged]],
    level: Callable[[float], float],
    colour: str,
    dashes: str,
    bands: bool,
) -> None:
    """A band stops at a time with no interval, for which it would otherwise seem to give one."""
    for has_interval, members in groupby(values, lambda each: math.isfinite(each[1].low)):
        run = list(members) if has_interval else []
        if bands and len(run) > 1:
            upper = [(x, level(value.high)) for x, value in run]
            lower = [(x, level(value.low)) for x, value in run[::-1]]
            canvas.add("polygon", points=points(*upper, *lower), fill=colour, fill_opacity=0.15)
            continue
        for x, value in run:
            canvas.line(x, level(value.low), x, level(value.high), colour)
            for end in (value.low, value.high):
                canvas.line(x - 3, level(end), x + 3, level(end), colour)
    path = points(*((x, level(value.value)) for x, value in values))
    stroke = {"stroke": colour, "stroke_width": 1.8, "stroke_dasharray": dashes}
    canvas.add("polyline", "", points=path, fill="none", **stroke)


def _name_times(
    canvas: Canvas, chart: Chart, xs: Sequence[float], bottom: float, width: float
) -> float:
    """Names as many of the times as fit side by side. Gives how far down the names reach."""
    free, end = 0.0, bottom
    for x, row in zip(xs, chart.rows, strict=True):
        names = wrapped(row.name, width, SMALL) + [row.detail] * (len(xs) <= FEW_TIMES)
        half = max(text_width(name, SMALL) for name in names) / 2
        if x - half >= free:
            canvas.line(x, bottom, x, bottom + 4)
            for at, name in enumerate(names):
                canvas.text(x, bottom + 13 + 13 * at, name, SMALL, text_anchor="middle")
            free, end = (
                x + half + (2 if len(xs) <= FEW_TIMES else 10),
                max(end, bottom + 13 * len(names)),
            )
    return end
