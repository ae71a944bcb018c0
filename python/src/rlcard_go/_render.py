"""A view as a picture, for tools that record videos."""

import textwrap

import numpy as np
from numpy.typing import NDArray

RENDER_MODES = ["ansi", "human", "rgb_array"]

_COLUMNS, _LETTER_WIDTH, _LINE_HEIGHT, _MARGIN = 80, 6, 16, 8


def draw(text: str, players: int) -> NDArray[np.uint8]:
    """Draw a view's text. A video needs frames of one size, so that depends on the number of players alone."""
    from PIL import Image, ImageDraw, ImageFont  # here, so that only pictures pay for the import

    size = (_COLUMNS * _LETTER_WIDTH + 2 * _MARGIN, (players + 8) * _LINE_HEIGHT + 2 * _MARGIN)
    image = Image.new("RGB", size, "darkgreen")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default_imagefont()
    text = text.encode("latin-1", "replace").decode("latin-1")  # all that the font has
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, _COLUMNS, subsequent_indent="    ")]
    for row, line in enumerate(lines):
        pen.text((_MARGIN, _MARGIN + row * _LINE_HEIGHT), line, "white", font)
    return np.array(image)
