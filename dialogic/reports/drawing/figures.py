"""A figure as SVG, and as PNG for a journal."""

import struct
import zlib
from pathlib import Path
from typing import NamedTuple

DOTS_PER_INCH = 300
WIDTH_MM = 140  # fits the text of an A4 page, with letters of about 10 points
NAMESPACE = ' xmlns="http://www.w3.org/2000/svg"'
FONT = "Liberation Sans"  # as wide as Arial, letter for letter
_FONT_FILE = Path(__file__).parent / "fonts" / "LiberationSans-Regular.ttf"
_AFTER_HEADER = 33  # bytes of a PNG's signature and IHDR chunk


class Figure(NamedTuple):
    name: str  # safe as a file's name
    title: str
    svg: str
    caption: str = ""

    @property
    def inline(self) -> str:
        """For a page, which needs no namespace."""
        return self.svg.replace(NAMESPACE, "", 1)


def png(figure: Figure) -> bytes:
    """Draws a figure as a PNG image."""
    from resvg_py import svg_to_bytes

    image = svg_to_bytes(
        figure.svg,
        dpi=DOTS_PER_INCH,
        # The system's fonts are slow to list, and needed only for other scripts and emoji.
        skip_system_fonts=all(character < "\u2300" for character in figure.svg),
        font_files=[str(_FONT_FILE)],
        sans_serif_family=FONT,
    )
    # resvg stores no resolution, so Word and a journal's checker would assume 72 or 96 dpi.
    per_metre = round(DOTS_PER_INCH / 0.0254)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    resolution = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return image[:_AFTER_HEADER] + resolution + image[_AFTER_HEADER:]
