"""Draws each comparison as a bar, on a logarithmic scale."""

import math
from collections.abc import Sequence
from html import escape

from results import Row

WIDTH, LINE, LABELS_WIDTH, DOUBLING = 760, 17, 270, 110
TICKS = (0.25, 0.5, 1, 2, 4)
AHEAD, BEHIND = "#2166ac", "#d6604d"


def position(ratio: float) -> float:
    return round(LABELS_WIDTH + DOUBLING * math.log2(ratio / TICKS[0]), 1)


def text(x: float, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}"{style}>{escape(words)}</text>'


def bar(y: int, label: str, ratio: float) -> list[str]:
    left, right = sorted([position(1), position(ratio)])
    colour = AHEAD if ratio >= 1 else BEHIND
    return [
        text(10, y, label),
        f'<path d="M{left} {y - 4}H{right}" stroke="{colour}" stroke-width="11"/>',
        text(right + 5, y, f"{ratio:.2f}"),
    ]


def draw(rows: Sequence[Row]) -> str:
    shapes, y = [], 2 * LINE
    for row in rows:
        if row.ratio is not None:
            y += LINE
            shapes += bar(y, row.label, row.ratio)
    height = y + LINE
    title = "Our speed over that of the fastest other library. A red bar means that we are slower."
    frame = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}"'
        ' font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(10, LINE, title),
    ]
    for tick in TICKS:
        frame.append(f'<path d="M{position(tick)} {2 * LINE + 4}V{y + 4}" stroke="#ccc"/>')
        frame.append(text(position(tick), 2 * LINE, f"{tick:g}x", ' text-anchor="middle"'))
    return "\n".join([*frame, *shapes, "</svg>\n"])
