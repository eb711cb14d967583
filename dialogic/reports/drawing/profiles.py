"""One line a group: its families as a divided bar, and its mean weight beside them."""

import math

from ...rendering.numbers import shown
from ...rendering.palette import FIGURE_FILLS
from .charts import MARGIN, Chart, family_legend, ink_on, short_number, tip, weight_ticks
from .curves import WeightAxis
from .svg import FAINT, INK, RULE, SMALL, WIDTH, Canvas, shortened, text_width

_STEP, _NAME_WIDTH, _AXIS_WIDTH = 16, 150, 105
_DIGITS = 10.0  # the size of the figures in a bar


def profiles(chart: Chart, axis: WeightAxis) -> str:
    """Draws every row, each with its marks as a bar and its weight as a point and an interval."""
    canvas = Canvas()
    families = [mark.family for mark in chart.rows[0].marks]
    top = family_legend(canvas, chart.series, families, boxed=True) + 12
    names = [shortened(row.name, _NAME_WIDTH, SMALL) for row in chart.rows]
    details = max(text_width(row.detail, _DIGITS) for row in chart.rows)
    left = MARGIN + max(text_width(name, SMALL) for name in names) + details + 12
    right, bottom = WIDTH - MARGIN - 34, top + _STEP * len(chart.rows)
    start = right - _AXIS_WIDTH
    ticks = weight_ticks(chart.rows, axis.scale)

    def along(weight: float) -> float:
        return start + _AXIS_WIDTH * min(max((weight - ticks[0]) / (ticks[-1] - ticks[0]), 0), 1)

    canvas.text(WIDTH - MARGIN, top - 9, axis.title, SMALL, text_anchor="end")
    for tick in ticks:
        canvas.line(along(tick), top, along(tick), bottom + 3, RULE, stroke_width=0.6)
        text = short_number(tick, chart.language)
        canvas.text(along(tick), bottom + 11, text, _DIGITS, text_anchor="middle")
    for at, (name, row) in enumerate(zip(names, chart.rows, strict=True)):
        x, y = left, top + _STEP * (at + 0.5)
        canvas.text(MARGIN, y, name, SMALL)
        canvas.text(left - 5, y, row.detail, _DIGITS, fill=FAINT, text_anchor="end")
        for series, mark in zip(chart.series, row.marks, strict=True):
            if not (width := mark.share.value * (start - 14 - left)) > 0:
                continue
            with canvas.mark(tip(chart, f"{row.name}, {series}", mark), mark.keys):
                fill, ink = FIGURE_FILLS[mark.family], ink_on(mark.family)
                canvas.box(x, y - 6.5, width, 13, fill=fill, stroke=INK, stroke_width=0.5)
                if text_width(text := f"{mark.share.value:.0%}", _DIGITS) < width - 1:
                    canvas.text(x + width / 2, y, text, _DIGITS, fill=ink, text_anchor="middle")
            x += width
        if (weight := row.weight) and math.isfinite(weight.value):
            if math.isfinite(weight.low):
                canvas.line(along(weight.low), y, along(weight.high), y, stroke_width=1.3)
            canvas.sign("●", along(weight.value), y, INK, 3)
            text = shown(weight.value, 2, chart.language)
            canvas.text(WIDTH - MARGIN, y, text, SMALL, text_anchor="end")
    return canvas.document(chart.title, bottom + 20, chart.foot)
