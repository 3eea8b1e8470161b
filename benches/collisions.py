"""Five collisions whose outcome is known, under carom's defaults and under Box2D 3, plain Rapier and pymunk."""
import csv
import json
import math
import random
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import box2d
import pymunk

HERE = Path(__file__).resolve().parent
# The peers take as many steps a second as carom's rigid solver.
RATE = 200
WALL = 50


@dataclass
class Body:
    """`radius` is half the side of a block. Units are px and seconds."""

    x: float
    y: float
    vx: float
    vy: float
    radius: float
    mass: float = 1
    is_block: bool = False


@dataclass
class Case:
    name: str
    bodies: list[Body]
    duration: float
    # The error of the bodies at the end, as a share.
    error: Callable[[list[Body]], float]
    width: int = 800
    height: int = 400
    gravity: float = 0
    friction: float = 1e-6
    restitution: float = 1


def energy(bodies: list[Body]) -> float:
    return sum(body.mass * (body.vx**2 + body.vy**2) / 2 for body in bodies)


def elastic(name: str, bodies: list[Body], duration: float) -> Case:
    return Case(name, bodies, duration, lambda end: energy(end) / energy(bodies) - 1)


def gas() -> Case:
    dice = random.Random(1)
    places = [(20 + 40 * column, 20 + 40 * row) for column in range(20) for row in range(10)]
    bodies = [Body(x, y, dice.uniform(-300, 300), dice.uniform(-300, 300), 10) for x, y in places]
    return elastic("gas of 200 balls for 10 s: energy", bodies, 10)


def row_of_balls() -> Case:
    bodies = [Body(100, 200, 300, 0, 20)] + [Body(200 + 40 * index, 200, 0, 0, 20) for index in range(4)]
    return Case("row of five: the last one's speed", bodies, 1, lambda end: end[-1].vx / 300 - 1)


def pool_break() -> Case:
    rack = [(400 + 13 * math.sqrt(3) * row, 200 + 13 * (2 * place - row)) for row in range(5) for place in range(row + 1)]
    return elastic("elastic break: energy", [Body(100, 202, 1500, 0, 13)] + [Body(x, y, 0, 0, 13) for x, y in rack], 0.3)


def heavy_on_light() -> Case:
    """It lands after 0.64 s. Its energy a little later says how fast it left."""
    gravity, drop, resting = 980, 200, 310

    def rebound(end: list[Body]) -> float:
        heavy = end[1]
        return math.sqrt((heavy.vy**2 + 2 * gravity * max(resting - heavy.y, 0)) / (2 * gravity * drop))

    bodies = [Body(400, 375, 0, 0, 25, 1, True), Body(400, resting - drop, 0, 0, 40, 50, True)]
    return Case("block on one of 1/50 its mass: rebound", bodies, 0.8, rebound, gravity=gravity, friction=0, restitution=0)


def pi_blocks() -> Case:
    """After 314 hits the heavy block leaves at its first speed, to within a part in 10,000."""
    bodies = [Body(150, 200, 0, 0, 20, 1, True), Body(300, 200, -60, 0, 30, 10_000, True)]
    return Case("blocks that count π at 10,000 to 1: the heavy one's speed", bodies, 8, lambda end: end[1].vx / 60 - 1, friction=0)


def scene_text(case: Case) -> str:
    world = f"gravity = {case.gravity}, friction = {case.friction}, restitution = {case.restitution}"
    text = f"canvas = {{ width = {case.width}, height = {case.height} }}\nworld = {{ {world} }}\n"
    text += f"time = {{ fps = 10, frames = {round(10 * case.duration) + 1} }}\n"
    for body in case.bodies:
        shape = f"[[block]]\nsize = {2 * body.radius}" if body.is_block else f"[[ball]]\nradius = {body.radius}"
        text += f"{shape}\nposition = {json.dumps([body.x, body.y])}\nvelocity = {json.dumps([body.vx, body.vy])}\nmass = {body.mass}\n"
    return text


def peer_text(case: Case) -> str:
    rows = [[case.width, case.height, case.duration, case.gravity, case.friction, case.restitution]]
    rows += [[body.x, body.y, body.vx, body.vy, body.radius, body.mass, int(body.is_block)] for body in case.bodies]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_program(case: Case, command: list[str], text: str) -> tuple[list[Body], float]:
    """The bodies at the end, and the processor time of the whole process."""
    began = children_seconds()
    output = subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.PIPE).stdout
    rows = zip(case.bodies, csv.DictReader(output.splitlines()), strict=True)
    end = [replace(body, x=float(row["x"]), y=float(row["y"]), vx=float(row["vx"]), vy=float(row["vy"])) for body, row in rows]
    return end, children_seconds() - began


def run_pymunk(case: Case) -> tuple[list[Body], float]:
    """The bodies at the end, and the processor time without Python's start."""
    began = time.process_time()
    space = pymunk.Space()
    space.gravity = 0, case.gravity
    corners = [(-WALL, -WALL), (case.width + WALL, -WALL), (case.width + WALL, case.height + WALL), (-WALL, case.height + WALL)]
    for start, finish in zip(corners, corners[1:] + corners[:1], strict=True):
        space.add(pymunk.Segment(space.static_body, start, finish, WALL))
    moving = []
    for body in case.bodies:
        made = pymunk.Body()
        made.position, made.velocity = (body.x, body.y), (body.vx, body.vy)
        side = 2 * body.radius
        shape = pymunk.Poly.create_box(made, (side, side)) if body.is_block else pymunk.Circle(made, body.radius)
        shape.mass = body.mass
        space.add(made, shape)
        moving.append(made)
    # pymunk multiplies the two shapes' coefficients.
    for surface in space.shapes:
        surface.elasticity, surface.friction = math.sqrt(case.restitution), math.sqrt(case.friction)
    for _ in range(round(case.duration * RATE)):
        space.step(1 / RATE)
    pairs = zip(case.bodies, moving, strict=True)
    end = [replace(body, x=made.position.x, y=made.position.y, vx=made.velocity.x, vy=made.velocity.y) for body, made in pairs]
    return end, time.process_time() - began


def rows(carom: Path, work: Path, rounds: int) -> Iterator[list[str]]:
    """For each case: its name, then the error and the median time of carom, Box2D, Rapier and pymunk."""
    manifest = str(HERE / "rapier" / "Cargo.toml")
    subprocess.run(["cargo", "build", "--quiet", "--release", "--manifest-path", manifest, "--target-dir", work / "rapier"], check=True)
    # Box2D has its default substeps and contacts, but bounces at any speed: by default it stops under 100 px/s.
    peers = [[str(box2d.build(work)), str(RATE), "4", "30", "0"], [str(work / "rapier" / "release" / "rapier-peer"), str(RATE)]]
    scene = work / "collision.toml"
    for case in (gas(), row_of_balls(), pool_break(), heavy_on_light(), pi_blocks()):
        scene.write_text(scene_text(case))
        commands = [[str(carom), "trace", str(scene), "--frames", "last"], *peers]
        results = [[run_program(case, command, peer_text(case)) for _ in range(rounds)] for command in commands]
        results.append([run_pymunk(case) for _ in range(rounds)])
        medians = (sorted(runs, key=lambda run: run[1])[rounds // 2] for runs in results)
        yield [case.name, *(f"{case.error(end):+.2%}; {1000 * seconds:.0f} ms" for end, seconds in medians)]
