"""Draws each comparison that has a target as a bar, on a logarithmic scale."""

import math
from collections.abc import Sequence
from html import escape

from harness import Row

WIDTH, LINE, LABELS_WIDTH, DOUBLING = 860, 17, 400, 90
TICKS = (0.5, 1, 2, 4, 8)
COLOURS = {True: "#2166ac", False: "#d6604d"}


def position(ratio: float) -> float:
    return round(LABELS_WIDTH + DOUBLING * math.log2(ratio / TICKS[0]), 1)


def text(x: float, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}"{style}>{escape(words)}</text>'


def bar(y: int, label: str, ratio: float, target: float, met: bool) -> list[str]:
    left, right = sorted([position(1), position(ratio)])
    return [
        text(20, y, label),
        f'<path d="M{left} {y - 4}H{right}" stroke="{COLOURS[met]}" stroke-width="11"/>',
        f'<path d="M{position(target)} {y - 11}v14" stroke="#000" stroke-width="2"/>',
        text(max(right, position(target)) + 5, y, f"{ratio:.2f}"),
    ]


def draw(rows: Sequence[Row]) -> str:
    shapes, section, y = [], "", 2 * LINE
    for row in rows:
        if row.ratio is None or row.met is None:
            continue
        if row.section != section:
            section, y = row.section, y + LINE + 6
            shapes.append(text(10, y, section, ' font-weight="bold"'))
        y += LINE
        shapes += bar(y, row.label, row.ratio, float(row.target.removesuffix("x")), row.met)
    height = y + LINE
    title = "Our speed over the other side's. A black mark is the target, and a red bar missed it."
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
