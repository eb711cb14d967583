"""Each family's colour, and the sign that tells it apart without colour."""

from ..inference.repertoires import OTHER_FAMILY

# Tints under dark text, and the strong colours of bars and underlines (Okabe and Ito's set).
TINTS = {
    "generative": "#CDEFE3",
    "hybrid": "#FCE9BC",
    "maintenance": "#D3E5F6",
    OTHER_FAMILY: "#E6E6E6",
}
COLOURS = {
    "generative": "#009E73",
    "hybrid": "#E69F00",
    "maintenance": "#0072B2",
    OTHER_FAMILY: "#888888",
}
TERMINAL_CODES = {"generative": 32, "hybrid": 33, "maintenance": 34, OTHER_FAMILY: 37}
SIGNS = {"generative": "▲", "hybrid": "◆", "maintenance": "■", OTHER_FAMILY: "●"}

# For figures in print: the same hues, so far apart in lightness that they differ in grey too.
FIGURE_FILLS = {
    "generative": "#3DBD97",
    "hybrid": "#F7D488",
    "maintenance": "#003F66",
    OTHER_FAMILY: "#F4F4F4",
}
FIGURE_LINES = COLOURS | {"maintenance": FIGURE_FILLS["maintenance"]}
GROUP_COLOURS = ("#000000", "#E69F00", "#0072B2", "#CC79A7")
