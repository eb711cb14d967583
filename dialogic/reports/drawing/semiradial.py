"""The semi-radial table: each repertoire at the angle of its weight, in the ring of its level."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...dialogical_weights import LEVEL_NUMERALS, PLACES
from ...rendering.palette import FIGURE_FILLS
from .charts import MARGIN, Chart, Row, ink_on, short_number, tip
from .curves import WeightAxis
from .svg import FAINT, INK, RULE, SMALL, WIDTH, Canvas, points, shortened, text_width, wrapped

# Where each ring ends, as a part of the radius. Half of the repertoires are in the fourth.
_RINGS = (0, 0.21, 0.37, 0.48, 0.81, 0.93, 1)
_NEAR = 0.045  # of the scale: repertoires of one ring that are nearer stand one above the other
_LARGEST = 0.1  # the largest disc's radius, as a part of the table's
_LEAST_NAMED = 0.02  # a smaller share has no code beside it in a small panel
_SHADES = ("#FFFFFF", "#F3F3F3")
_KEY_SIZE = 9.5
_HALF_CODE = 0.75  # half the width of a code, in sizes of its letters

_Box = tuple[float, float, float, float]  # left, top, right, bottom


class Disc(NamedTuple):
    """A repertoire on the table, which each row's mark at the same place gives a size."""

    label: str
    name: str
    weight: float


def semiradial(chart: Chart, discs: Sequence[Disc], axis: WeightAxis) -> str:
    """One panel a row, all to one scale, over a key to the codes. The series are the families."""
    canvas, columns = Canvas(), min(len(chart.rows), 2)
    width = WIDTH / columns
    top = _legend(canvas, chart)
    largest = max(0.3, *(mark.share.value for row in chart.rows for mark in row.marks))
    for start in range(0, len(chart.rows), columns):
        rows = chart.rows[start : start + columns]
        headings = [wrapped(row.name, width - 12, SMALL, 2) if row.name else [] for row in rows]
        lines = max(map(len, headings)) + 1
        radius = width / 2 - (34 if columns == 1 else 16)
        base = top + 13 * lines + 17 + radius
        for place, (row, heading) in enumerate(zip(rows, headings, strict=True)):
            centre = width * (place + 0.5)
            for at, line in enumerate(heading):
                canvas.text(centre, top + 6 + 13 * at, line, SMALL, text_anchor="middle")
            detail = shortened(row.detail, width - 4, _KEY_SIZE)
            y = top + 13 * lines - 7
            canvas.text(centre, y, detail, _KEY_SIZE, fill=FAINT, text_anchor="middle")
            panel = _Panel(canvas, chart, centre, base, radius, axis.scale)
            panel.draw_table()
            panel.draw_mean(row)
            panel.draw_discs(discs, row, largest)
        top = base + _LARGEST * radius + 10
    least = _LEAST_NAMED if columns > 1 else 0
    named = [
        disc
        for at, disc in enumerate(discs)
        if any(row.marks[at].share.value >= least for row in chart.rows)
    ]
    return canvas.document(chart.title, _key(canvas, named, top), chart.foot)


class _Panel:
    def __init__(
        self,
        canvas: Canvas,
        chart: Chart,
        x: float,
        y: float,
        radius: float,
        scale: tuple[float, float],
    ) -> None:
        self.canvas, self.chart, self.x, self.y = canvas, chart, x, y
        self.radius, self.scale = radius, scale
        self.is_small = len(chart.rows) > 1
        self.size = 8.0 if self.is_small else 10.0  # of letters

    def part(self, weight: float) -> float:
        """How far along the scale a weight lies, from 0 to 1."""
        low, high = self.scale
        return min(max((weight - low) / (high - low), 0), 1)

    def point(self, part: float, reach: float) -> tuple[float, float]:
        angle, distance = math.pi * part, reach * self.radius
        return self.x - distance * math.cos(angle), self.y - distance * math.sin(angle)

    def draw_table(self) -> None:
        canvas, (low, high) = self.canvas, self.scale
        for level in reversed(LEVEL_NUMERALS):
            radius = _RINGS[level] * self.radius
            arc = f"M{self.x - radius:.1f},{self.y:.1f}a{radius:.1f},{radius:.1f} 0 0 1 "
            path = f"{arc}{2 * radius:.1f},0z"
            canvas.add("path", d=path, fill=_SHADES[level % 2], stroke=RULE, stroke_width=0.7)
            # The first ring's numeral stands at the centre, between its two discs.
            x = self.point(1, (_RINGS[level - 1] + _RINGS[level]) / 2 * (level > 1))[0]
            numeral, y = LEVEL_NUMERALS[level], self.y + self.size
            canvas.text(x, y, numeral, self.size, fill=FAINT, text_anchor="middle")
        for part in (0, 0.25, 0.5, 0.75, 1):
            canvas.line(*self.point(part, _RINGS[1]), *self.point(part, 1), RULE, stroke_width=0.7)
            text = short_number(low + part * (high - low), self.chart.language)
            x, y = self.point(part, 1 + self.size * (1.4 if part % 0.5 else 1.1) / self.radius)
            canvas.text(x, y, text, self.size, fill=FAINT, text_anchor="middle")

    def draw_mean(self, row: Row) -> None:
        """A dashed ray at the mean weight, and its interval along the rim."""
        if not (row.weight and math.isfinite(row.weight.value)):
            return
        end = self.point(self.part(row.weight.value), 1.02)
        self.canvas.line(self.x, self.y, *end, stroke_width=0.9, stroke_dasharray="4 3")
        if math.isfinite(row.weight.low):
            low, high = self.part(row.weight.low), self.part(row.weight.high)
            rim = points(*(self.point(low + (high - low) * at / 20, 1) for at in range(21)))
            self.canvas.add("polyline", points=rim, fill="none", stroke=INK, stroke_width=3)

    def draw_discs(self, discs: Sequence[Disc], row: Row, largest: float) -> None:
        """Areas are in proportion to shares. Small discs go on top, so that none is hidden."""
        reaches = _reaches({disc.label: self.part(disc.weight) for disc in discs})
        marks = sorted(zip(discs, row.marks, strict=True), key=lambda pair: -pair[1].share.value)
        drawn = []
        for disc, mark in (pair for pair in marks if pair[1].share.value > 0):
            x, y = self.point(self.part(disc.weight), reaches[disc.label])
            radius = max(_LARGEST * self.radius * math.sqrt(mark.share.value / largest), 0.8)
            edge = "#FFFFFF" if mark.family == "maintenance" else INK
            with self.canvas.mark(tip(self.chart, disc.name, mark), mark.keys):
                style = {"fill": FIGURE_FILLS[mark.family], "stroke": edge, "stroke_width": 0.5}
                self.canvas.add("circle", "", cx=x, cy=y, r=radius, **style)
            drawn.append((PLACES[disc.label].code, mark, x, y, radius))
        taken = [(x - r, y - r, x + r, y + r) for *_, x, y, r in drawn]
        for code, mark, x, y, radius in drawn:
            if self.is_small and mark.share.value < _LEAST_NAMED:
                continue
            ink, halo = ink_on(mark.family), FIGURE_FILLS[mark.family]
            if radius < _HALF_CODE * self.size:
                others = [each[2:] for each in drawn if each[0] != code]
                (x, y), ink, halo = self._beside(x, y, radius, others, taken), INK, "#FFFFFF"
            outline = {"stroke": halo, "stroke_width": 1.6, "paint_order": "stroke"}
            style = {"fill": ink, "text_anchor": "middle", "pointer_events": "none", **outline}
            self.canvas.text(x, y, code, self.size, **style)

    def _beside(
        self,
        x: float,
        y: float,
        radius: float,
        others: Sequence[tuple[float, float, float]],
        taken: list[_Box],
    ) -> tuple[float, float]:
        """Takes a place for a disc's code: the most free, and of those the furthest from others."""
        half, rise = _HALF_CODE * self.size, 0.42 * self.size
        across, up = radius + half + 1, radius + rise + 1
        sides = [(x + across, y), (x - across, y)]
        sides += [(x + a * across * 0.8, y + b * up * 0.85) for a in (1, -1) for b in (-1, 1)]
        boxes = {(a, b): (a - half, b - rise, a + half, b + rise) for a, b in sides}

        def crowding(side: tuple[float, float]) -> tuple[float, float]:
            covered = sum(_overlap(boxes[side], each) for each in taken)
            gaps = (math.dist(side, other[:2]) - other[2] for other in others)
            return round(covered / self.size), -min([2 * self.size, *gaps])

        best = min(sides, key=crowding)
        taken.append(boxes[best])
        return best


def _reaches(parts: Mapping[str, float]) -> dict[str, float]:
    """How far from the centre each repertoire stands, given its part of the scale."""
    reaches = {}
    for level in LEVEL_NUMERALS:
        stacks: list[list[str]] = []
        ring = (label for label in PLACES if PLACES[label].level == level and label in parts)
        for label in sorted(ring, key=parts.__getitem__):
            if not stacks or parts[label] - parts[stacks[-1][-1]] > _NEAR:
                stacks.append([])
            stacks[-1].append(label)
        inner, outer = _RINGS[level - 1], _RINGS[level]
        for stack in stacks:
            for at, label in enumerate(stack):
                reaches[label] = inner + (outer - inner) * (at + 0.5) / len(stack)
    return reaches


def _overlap(one: _Box, other: _Box) -> float:
    across = min(one[2], other[2]) - max(one[0], other[0])
    return max(across, 0) * max(min(one[3], other[3]) - max(one[1], other[1]), 0)


def _legend(canvas: Canvas, chart: Chart) -> float:
    x = float(MARGIN)
    for name, fill in zip(chart.series, FIGURE_FILLS.values(), strict=False):
        canvas.add("circle", cx=x + 6, cy=12, r=6, fill=fill, stroke=INK, stroke_width=0.5)
        canvas.text(x + 16, 12, name, SMALL)
        x += 32 + text_width(name, SMALL)
    return 24


def _key(canvas: Canvas, discs: Sequence[Disc], top: float) -> float:
    """The codes and their repertoires, in three columns. Gives where they end."""
    lines, width = math.ceil(len(discs) / 3), (WIDTH - 2 * MARGIN) / 3
    for at, disc in enumerate(sorted(discs, key=lambda disc: PLACES[disc.label].code)):
        x, y = MARGIN + width * (at // lines), top + 6 + 11.5 * (at % lines)
        canvas.text(x, y, PLACES[disc.label].code, _KEY_SIZE, fill=FAINT)
        canvas.text(x + 20, y, disc.name, _KEY_SIZE)
    return top + 11.5 * lines + 4
