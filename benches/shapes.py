"""Heaps of pentagons and of letters: their scenes, the same pentagons for Box2D, and how far those overlap."""
import csv
import itertools
import math
import random
import string
from pathlib import Path

SIDES = 5
RADIUS = 10
SECONDS = 5
GRAVITY, FRICTION, RESTITUTION = 1000, 0.5, 0.2

Point = tuple[float, float]


def heading(width: int, height: int) -> str:
    world = f"world = {{ gravity = {GRAVITY}, friction = {FRICTION}, restitution = {RESTITUTION} }}"
    return f"canvas = {{ width = {width}, height = {height} }}\ntime.frames = {50 * SECONDS + 1}\n{world}\n"


def pentagons(count: int) -> tuple[str, str]:
    """The scene, and the peer's input. The box is wider for more bodies, so that the heap is as deep."""
    width, height, cell = 600 * count // 1000, 1200, 24
    rng = random.Random(1)
    cells = rng.sample(list(itertools.product(range(width // cell), range(height // cell))), count)
    places = [[round(cell * (index + 0.5) + rng.uniform(-1.9, 1.9), 3) for index in pair] for pair in cells]
    bodies = f"[[body]]\nshape = 'polygon'\nsides = {SIDES}\nradius = {RADIUS}\ncount = {count}\nposition.each = {places}\n"
    rows = [f"{width} {height} {SECONDS} {GRAVITY} {FRICTION} {RESTITUTION}"]
    rows += [f"{x} {y} 0 0 {RADIUS} {RADIUS**2} {SIDES}" for x, y in places]
    return heading(width, height) + bodies, "\n".join(rows) + "\n"


def letters(count: int) -> str:
    """Capitals of 64 px that fall from all over a phone's screen."""
    alphabet = ", ".join(f"'{letter}'" for letter in string.ascii_uppercase)
    body = f'[[body]]\nshape = "text"\ntext = "{{pick(i, {alphabet})}}"\nsize = 64\ncount = {count}\nangle = {{ min = 0, max = 360 }}\n'
    return heading(1080 * count // 300, 1920) + body


def worst_overlap(table: Path) -> float:
    """Between any two pentagons of a CSV file that has the columns x, y and angle, px."""
    with table.open() as file:
        bodies = [((float(row["x"]), float(row["y"])), float(row["angle"])) for row in csv.DictReader(file)]
    near = (pair for pair in itertools.combinations(bodies, 2) if math.dist(pair[0][0], pair[1][0]) < 2 * RADIUS)
    return max(-max(separation(first, second), separation(second, first)) for first, second in near)


def separation(first: tuple[Point, float], second: tuple[Point, float]) -> float:
    """How far the second pentagon lies beyond that side of the first which it is farthest beyond."""
    (first_x, first_y), first_angle = first
    (second_x, second_y), second_angle = second
    step = math.tau / SIDES
    apothem = RADIUS * math.cos(step / 2)
    heights = []
    for side in range(SIDES):
        normal = math.radians(first_angle) + (side + 0.5) * step
        centre = (second_x - first_x) * math.cos(normal) + (second_y - first_y) * math.sin(normal)
        corners = (RADIUS * math.cos(math.radians(second_angle) + corner * step - normal) for corner in range(SIDES))
        heights.append(centre + min(corners) - apothem)
    return max(heights)
