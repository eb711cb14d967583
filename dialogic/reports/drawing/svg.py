"""Draws SVG with presentation attributes alone, so that it shows under any content policy."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from html import escape

from .figures import FONT, NAMESPACE, WIDTH_MM

WIDTH = 480  # narrow, so that the letters stay legible on a phone
SIZE, SMALL = 12.5, 11.0  # of letters
INK, FAINT, RULE = "#111111", "#555555", "#D0D0D0"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# Corners round a centre, as the signs of `palette.SIGNS` are shaped. Other shapes are circles.
_SHAPES = {
    "▲": ((0, -1.15), (1.1, 0.85), (-1.1, 0.85)),
    "◆": ((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)),
    "■": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
}
_LETTER_WIDTHS = {  # in ems, rounded up
    **dict.fromkeys("abcdeghknopqsuvxyzàèéòù0123456789", 0.56),
    **dict.fromkeys("fijltIì .,:;!'[]/\u00a0", 0.28),
    **dict.fromkeys("r()-", 0.34),
    **dict.fromkeys("mwMW%@…", 0.95),
}


def text_width(text: str, size: float = SIZE) -> float:
    """About how wide a text is when drawn, in the unit of `size`."""
    return size * sum(_LETTER_WIDTHS.get(each, 0.76 if each < "\u2300" else 1.3) for each in text)


def shortened(text: str, width: float, size: float = SIZE) -> str:
    """The text, cut short with an ellipsis if it is too wide."""
    if text_width(text, size) <= width:
        return text
    text = text[: int(width / (0.28 * size))]
    while text and text_width(text + "…", size) > width:
        text = text[:-1]
    return text.rstrip() + "…"


def wrapped(text: str, width: float, size: float = SIZE, most: int = 3) -> list[str]:
    """The text in lines of this width, at most `most` of them."""
    lines = [""]
    for word in text.split(" "):
        joined = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and len(lines) < most and text_width(joined, size) > width:
            lines.append(word)
        else:
            lines[-1] = joined
    return [shortened(line, width, size) for line in lines]


class Canvas:
    def __init__(self) -> None:
        self._parts: list[str] = []

    def add(self, tag: str, text: str = "", /, **attributes: object) -> None:
        self._parts.append(f"<{tag}{_attributes(attributes)}>{_escaped(text)}</{tag}>")

    def text(self, x: float, y: float, text: str, size: float = SIZE, **more: object) -> None:
        """`y` is the middle of the line."""
        self.add("text", text, x=x, y=y + 0.35 * size, font_size=size, **more)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, stroke: str = INK, **more: object
    ) -> None:
        self.add("line", "", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **more)

    def box(self, x: float, y: float, width: float, height: float, **more: object) -> None:
        self.add("rect", "", x=x, y=y, width=width, height=height, **more)

    def sign(self, sign: str, x: float, y: float, fill: str, radius: float = 4) -> None:
        if sign in _SHAPES:
            corners = points(*((x + radius * dx, y + radius * dy) for dx, dy in _SHAPES[sign]))
            self.add("polygon", points=corners, fill=fill)
        else:
            self.add("circle", cx=x, cy=y, r=radius, fill=fill)

    @contextmanager
    def mark(self, tip: str, keys: Mapping[str, str]) -> Iterator[None]:
        """What is drawn inside stands for the spans that `keys` finds."""
        data = {f"data-{name}": value for name, value in keys.items()}
        self._parts.append(f"<g{_attributes({'class': 'mark', **data})}>")
        self.add("title", tip)
        yield
        self._parts.append("</g>")

    def document(self, title: str, height: float, foot: str) -> str:
        for line in wrapped(foot, WIDTH - 12, SMALL, most=8) if foot else ():
            self.text(6, height + 9, line, SMALL, fill=FAINT)
            height += 14
        height = round(height + 8)
        attributes = {
            "viewBox": f"0 0 {WIDTH} {height}",
            "width": f"{WIDTH_MM}mm",
            "height": f"{WIDTH_MM * height / WIDTH:.2f}mm",
            "font-family": f"{FONT}, Arial, Helvetica, sans-serif",
            "fill": INK,
            "role": "img",
            "aria-label": title,
        }
        paper = f'<rect width="{WIDTH}" height="{height}" fill="#FFFFFF"></rect>'
        return f"<svg{NAMESPACE}{_attributes(attributes)}>{paper}{''.join(self._parts)}</svg>"


def points(*corners: tuple[float, float]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)


def _escaped(text: str) -> str:
    return escape(NOT_XML.sub("\ufffd", text))


def _attributes(attributes: Mapping[str, object]) -> str:
    """`font_size` stands for font-size, and `class_` for class."""
    return "".join(
        f" {name.rstrip('_').replace('_', '-')}="
        f'"{round(value, 2) if isinstance(value, float) else _escaped(str(value))}"'
        for name, value in attributes.items()
    )
