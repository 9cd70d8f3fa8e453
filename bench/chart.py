"""A bar chart as SVG."""

from html import escape

BAR, LEFT, WIDTH = 22, 190, 760
COLOURS = {"hushpage": "#1b5fc4", "floor": "#3a9a5c"}


def bar_chart(groups: dict[str, dict[str, float]]) -> str:
    """Seconds by name, under each title."""
    scale = (WIDTH - LEFT - 70) / max(max(bars.values()) for bars in groups.values())
    parts, y = [], 0
    for title, bars in groups.items():
        y += BAR + 8
        parts.append(f'<text x="8" y="{y - 8}" font-weight="bold">{escape(title)}</text>')
        for name, seconds in bars.items():
            colour, length = COLOURS.get(name.split()[0].rstrip(":"), "#999"), seconds * scale
            parts += [
                f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="18" fill="{colour}"/>',
                f'<text x="{LEFT + length + 6:.0f}" y="{y + 14}">{seconds:.1f} s</text>',
            ]
            y += BAR
    size = f'width="{WIDTH}" height="{y + 8}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
