#!/usr/bin/env python3
"""Draw scenes/sunset.png, the picture that scenes/picture.toml uses. Needs Pillow."""
import math
from pathlib import Path

from PIL import Image

WIDTH, HEIGHT, HORIZON = 120, 110, 68


def mix(a, b, amount):
    return tuple(round(x + (y - x) * amount) for x, y in zip(a, b))


def colour(x, y):
    if y >= HORIZON:
        depth = (y - HORIZON) / (HEIGHT - HORIZON)
        in_glitter = abs(x - 60) < 22 - 14 * depth and (y - HORIZON) % 12 >= 6
        return (255, 200, 90) if in_glitter else mix((20, 110, 170), (15, 45, 110), depth)
    if math.hypot(x - 60, y - 46) < 27:
        return mix((255, 245, 150), (255, 205, 60), y / HORIZON)
    return mix((95, 35, 150), (255, 90, 85), y / HORIZON)


picture = Image.new("RGB", (WIDTH, HEIGHT))
picture.putdata([colour(x, y) for y in range(HEIGHT) for x in range(WIDTH)])
picture.save(Path(__file__).parent.parent / "scenes" / "sunset.png", optimize=True)
