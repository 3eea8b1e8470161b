"""Times `Scene.batch` beside a plain script with pymunk and Pillow. `benches/run.py python` runs it, with the wheel installed."""

import math
import random
import resource
import statistics
import time
from collections.abc import Callable
from multiprocessing import Pool
from typing import Any

import carom
import numpy as np
import pymunk
from numpy.typing import NDArray
from PIL import Image, ImageDraw

FRAMES = 32
FPS = 30
COLORS = ["red", "green", "blue"]
OUTPUTS = ["frames", "masks", "states"]
ROUNDS = 5


def scene_of(side: int) -> carom.Scene:
    ball = {"count": 3, "radius": side / 10, "speed": side, "color": {"each": COLORS}}
    return carom.Scene({"canvas": {"width": side, "height": side}, "time": {"fps": FPS, "frames": FRAMES}, "ball": [ball]})


def scripted_clip(seed: int, side: int, fineness: int) -> tuple[NDArray[Any], ...]:
    """With a `fineness` above 1 it draws so many times as large and scales down, which gives smooth edges as carom's are."""
    chance = random.Random(seed)
    radius = side / 10
    space = pymunk.Space()
    corners = [(0, 0), (side, 0), (side, side), (0, side)]
    for index, corner in enumerate(corners):
        wall = pymunk.Segment(space.static_body, corners[index - 1], corner, 0)
        wall.elasticity = 1
        space.add(wall)
    bodies = []
    for _ in COLORS:
        body = pymunk.Body(1, math.inf)
        body.position = (chance.uniform(radius, side - radius), chance.uniform(radius, side - radius))
        body.velocity = pymunk.Vec2d(side, 0).rotated(chance.uniform(0, math.tau))
        disc = pymunk.Circle(body, radius)
        disc.elasticity = 1
        space.add(body, disc)
        bodies.append(body)

    frames, masks, states = [], [], []
    for _ in range(FRAMES):
        picture, mask = Image.new("RGBA", (fineness * side,) * 2, "white"), Image.new("I", (side, side))
        for index, body in enumerate(bodies):
            x, y = body.position
            box = [x - radius, y - radius, x + radius, y + radius]
            ImageDraw.Draw(picture).ellipse([fineness * edge for edge in box], fill=COLORS[index])
            ImageDraw.Draw(mask).ellipse(box, fill=index + 1)
        frames.append(np.asarray(picture.reduce(fineness) if fineness > 1 else picture))
        masks.append(np.asarray(mask))
        states.append([[*body.position, *body.velocity, body.angle, body.angular_velocity, 1] for body in bodies])
        for _ in range(10):
            space.step(1 / FPS / 10)
    return np.array(frames), np.array(masks), np.array(states)


def scripted_batch(count: int, side: int, fineness: int) -> list[NDArray[Any]]:
    clips = [scripted_clip(seed, side, fineness) for seed in range(count)]
    return [np.stack(arrays) for arrays in zip(*clips, strict=True)]


def clips_a_second(count: int, make: Callable[[], object]) -> float:
    seconds = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        make()
        seconds.append(time.perf_counter() - began)
    return count / statistics.median(seconds)


def peak_megabytes_after(batches: int) -> float:
    for _ in scene_of(64).iter_batches(range(64 * batches), OUTPUTS):
        pass
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def main() -> None:
    with Pool(1, maxtasksperchild=1) as pool:
        short, long = pool.map(peak_megabytes_after, [10, 300], chunksize=1)
    small, large = scene_of(64), scene_of(256)
    print(f"| 64×64 | {clips_a_second(2000, lambda: small.batch(range(2000), OUTPUTS)):,.0f} | 2,000 |")
    own = clips_a_second(100, lambda: large.batch(range(100), OUTPUTS))
    print(f"| 256×256 | {own:,.0f} | |")
    smooth = clips_a_second(10, lambda: scripted_batch(10, 256, 4))
    print(f"| the script at 256×256, with smooth edges (drawn 4 times as large) | {smooth:.1f}: carom is {own / smooth:.0f} times as fast | 20 times |")
    jagged = clips_a_second(40, lambda: scripted_batch(40, 256, 1))
    print(f"| the script at 256×256, with jagged edges | {jagged:.1f}: carom is {own / jagged:.1f} times as fast | |")
    print(f"| peak memory of `iter_batches` at 64×64: 640 clips; 19,200 | {short:.0f} MB; {long:.0f} MB | level |")


if __name__ == "__main__":
    main()
