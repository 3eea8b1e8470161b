#!/usr/bin/env python3
"""Time carom beside its peers, on the same balls, and print the tables of docs/performance.md.

usage: benches/run.py [--rounds N] [peers] [right] [growth] [looks] [formulas] [drawings] [sound] [mechanics] [textbook] [series] [grains] [outlines] [showpieces] [phone] [finish] [codecs] [preview] [playground] [python] [stages] [gif]      (default: every section, 3 rounds)

Needs Linux, GNU time, a C compiler, Node with npm, ffmpeg and gifsicle, and `pip install pymunk pillow numpy`.
"""
import argparse
import json
import math
import random
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import box2d
import collisions
import gif_quality
import seeking
import shapes

HERE = Path(__file__).resolve().parent
WORK = HERE.parent / "target" / "bench"
CAROM = HERE.parent / "target" / "release" / "carom"
OUT = WORK / "out"
ROUNDS = 3
# The last release, which the showpieces are timed against.
RELEASE = "9911f6a"
# What carom asks of ffmpeg for an MP4.
X264 = "-c:v libx264 -preset superfast -crf 16.7 -x264-params mbtree=1:rc-lookahead=10:b-adapt=0:weightp=0:scenecut=0:qcomp=0.55:aq-strength=0.9"
RAW_PHONE = "-f rawvideo -pixel_format yuv420p -video_size 1080x1920 -framerate 60 -i phone.yuv"


@dataclass
class Cost:
    seconds: float
    cpu: float
    megabytes: float
    written: int

    def __str__(self) -> str:
        files = f", {self.written / 1e6:.1f} MB written" if self.written else ""
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB{files}"


def once(command: str) -> Cost:
    """The whole process, in an empty output folder. Memory is the peak of its largest process."""
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    began = time.perf_counter()
    timed = ["/usr/bin/time", "-o", WORK / "usage", "-f", "%U %S %M", "bash", "-ec", f"PATH={CAROM.parent}:$PATH; {command}"]
    subprocess.run(timed, cwd=WORK, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    user, system, kilobytes = map(float, (WORK / "usage").read_text().split())
    return Cost(seconds, user + system, kilobytes * 1024 / 1e6, sum(f.stat().st_size for f in OUT.rglob("*") if f.is_file()))


def measure(*commands: str) -> list[Cost]:
    """Runs the commands in turn, round after round, and returns the medians."""
    rounds = [[once(command) for command in commands] for _ in range(ROUNDS)]
    return [Cost(*map(statistics.median, zip(*(vars(cost).values() for cost in costs)))) for costs in zip(*rounds)]


def table(*heads: str) -> None:
    print(f"\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def scene(name: str, text: str) -> str:
    (WORK / f"{name}.toml").write_text(text)
    return f"{name}.toml"


def gas(name: str, count: int, radius: float, fraction: float, seconds: float, more: str = "") -> str:
    """Equal balls at 100 px/s that cover `fraction` of a square."""
    side = round(radius * math.sqrt(count * math.pi / fraction))
    balls = f"[[ball]]\ncount = {count}\nradius = {radius}\nspeed = 100\n"
    return scene(name, f"canvas = {{ width = {side}, height = {side} }}\ntime.duration = {seconds}\n{more}{balls}")


def motion(file: str) -> str:
    return f"carom trace {file} --frames last"


def peers() -> None:
    shutil.copy(HERE / "canvas_peer.js", WORK)
    if not (WORK / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", WORK, "@napi-rs/canvas"], check=True)
    table("work", "carom", "peer", "times as fast")
    for name, out in [("small", "png"), ("hd", "png"), ("small", "a.gif"), ("hd", "a.gif"), ("swarm", "png")]:
        ours, theirs = measure(f"carom render {name}.toml -o out/{out}", f"node canvas_peer.js {name}.json out/{out}")
        row(f"{name} to {out[-3:].upper()}", ours, theirs, f"{theirs.seconds / ours.seconds:.1f}")
    for name in ["gas", "pile"]:
        ours, theirs = measure(motion(f"{name}.toml"), f"{sys.executable} {HERE}/pymunk_peer.py {name}.json")
        row(f"{name}, motion only", ours, theirs, f"{theirs.seconds / ours.seconds:.1f}")
    # ffmpeg alone is given the same frames, raw, and the settings that carom uses.
    once("carom render hd.toml -o out; ffmpeg -v error -y -i out/frame_%05d.png -f rawvideo -pix_fmt rgba hd.raw")
    alone = (
        "ffmpeg -v error -f rawvideo -pix_fmt rgba -s 1920x1080 -r 50 -i hd.raw -vf scale=out_color_matrix=bt709:out_range=tv "
        f"-pix_fmt yuv420p {X264} -movflags +faststart out/a.mp4"
    )
    ours, theirs = measure("carom render hd.toml -o out/a.mp4", alone)
    (WORK / "hd.raw").unlink()
    row("hd to MP4", ours, theirs, f"{theirs.seconds / ours.seconds:.2f}")


def right() -> None:
    table("error; processor time", "carom", "Box2D 3.2", "Rapier 0.36", "pymunk")
    for cells in collisions.rows(CAROM, WORK, ROUNDS):
        row(*cells)
    table("motion only", "carom", "pymunk", "times as fast")
    rough = json.loads((WORK / "gas.json").read_text()) | {"friction": 1e-6}
    (WORK / "rough.json").write_text(json.dumps(rough))
    ours, theirs = measure(motion("gas.toml --set world.friction=1e-6"), f"{sys.executable} {HERE}/pymunk_peer.py rough.json")
    row("gas with a friction of 10⁻⁶", ours, theirs, f"{theirs.seconds / ours.seconds:.1f}")


def growth() -> None:
    def compare(what: str, first: str, second: str, field: str) -> None:
        a, b = (getattr(cost, field) for cost in measure(first, second))
        unit = "MB" if field == "megabytes" else "s"
        row(what, f"{a:.3g} {unit} → {b:.3g} {unit}: {b / a:.2f} times")

    table("what", "measured")
    dense = gas("dense", 10_000, 3, 0.4, 3)
    events = subprocess.run([CAROM, "trace", dense, "--events"], cwd=WORK, capture_output=True, check=True).stdout
    hits, (cost,) = events.count(b",hit,"), measure(motion(dense))
    row("dense gas: 10,000 balls covering 40%, one core", f"{hits / cost.seconds:,.0f} collisions a second")
    long = "carom render small.toml -o out/a.gif --set time.frames="
    compare("memory, small to GIF: 2,000 → 20,000 frames", long + "2000", long + "20000", "megabytes")
    for few, seconds in [(1_000, 30), (10_000, 3)]:
        sizes = (motion(gas(f"gas{count}", count, 3, 0.2, seconds)) for count in (few, 10 * few))
        compare(f"time, motion only: {few:,} → {10 * few:,} balls", *sizes, "seconds")
    giant = "[[ball]]\nradius = 200\nposition = [560, 560]\nspeed = 30\n"
    pair = (motion(gas(name, 20_000, 1, 0.05, 2, more)) for name, more in [("mist", ""), ("giant", giant)])
    compare("time: 20,000 balls of radius 1 → and one of 200", *pair, "seconds")
    board = (
        "canvas = {{ width = 4100, height = 4100 }}\ntime.duration = 20\n"
        "ball = [{{ count = 200, radius = 3, speed = 200, inside = 'pen' }}]\n"
        "obstacle = [{{ name = 'pen', shape = 'ring', radius = 190, position = [230, 230] }},\n"
        "  {{ shape = 'disc', radius = 5, layout = 'grid', spacing = 40, position = [50, 50], count = {} }}]"
    )
    compare("time: balls among 100 pegs → with 9,900 more far off", *(motion(scene(f"pegs{n}", board.format(n))) for n in (100, 10_000)), "seconds")
    million = "canvas = { width = 3840, height = 2160, clear = 0.4 }\ntime.frames = 6\nball = [{ count = 1000000, radius = 0.7, speed = 30 }]"
    row("1,000,000 balls, 6 frames at 4K to PNG", once(f"carom render {scene('million', million)} -o out"))
    compare("time, hd to PNG: two threads → one", *(f"carom render hd.toml -o out -j{jobs}" for jobs in (2, 1)), "seconds")
    sparse = scene("sparse", "canvas = { width = 3840, height = 2160, clear = 0.4 }\ntime.frames = 200000\nball = [{ count = 10, radius = 80, speed = 300 }]")
    compare("time for `--frames N` at 4K: N = 999 → 176,999", *(f"carom render {sparse} -o out --frames {n}" for n in (999, 176_999)), "seconds")
    long = "carom render hd.toml --set time.frames=2000 -o out"
    compare("CPU time, 2,000 frames of hd to PNG: one run → 8 shards", long, f"for k in $(seq 8); do {long} --shard $k/8; done", "cpu")


def looks() -> None:
    glowing = scene(
        "glowing",
        "canvas = { width = 1080, height = 1920, background = '#111', clear = 0.3 }\ntime = { fps = 60, frames = 240 }\n"
        "ball = [{ count = 200, radius = 30, speed = 300, spin = 90, glow = 24, label = '{n}', color.by = 'index' }]\n"
        "test.frames = [0]",
    )
    # A passing test draws every frame, and only hashes it.
    once(f"carom test {glowing} --golden golden --update")
    table("200 glowing, labelled balls at 1080×1920", "frames a second")
    drawn, written = measure(f"carom test {glowing} --golden golden", f"carom render {glowing} -o out")
    row("drawn", f"{240 / drawn.seconds:.0f}")
    row("drawn and written as PNG", f"{240 / written.seconds:.0f}")


def formulas() -> None:
    def compare(what: str, first: str, second: str) -> None:
        a, b = (cost.seconds for cost in measure(first, second))
        row(what, f"{a:.3g} s → {b:.3g} s: {b / a:.2f} times")

    table("what", "measured")
    escape = HERE.parent / "scenes" / "ring-escape.toml"
    find = f"carom find {escape} --seeds 0-1999 --maximize hits 2>/dev/null"
    loop = f"for seed in $(seq 0 1999); do carom trace {escape} --seed $seed --frames last; done 2>/dev/null"
    both, one, looped = (cost.seconds for cost in measure(f"{find} -j2", f"{find} -j1", loop))
    row("2,000 seeds of `ring-escape`: `find` → a shell loop over `trace`", f"{both:.3g} s → {looped:.3g} s: {looped / both:.2f} times")
    row("the same `find`: two threads → one", f"{both:.3g} s → {one:.3g} s: {one / both:.2f} times")
    swarm = "canvas = { width = 1920, height = 1080 }\ntime.frames = 60\n[[ball]]\ncount = 100000\nradius = 1\nspeed = 60\n"
    # The plain scene has as many colours, so that its files are as hard to compress.
    plain = scene("plain", swarm + "color = { by = 'index', map = 'viridis' }")
    live = [
        "color = { by = 'hypot(x - 960, y - 540) / 1100 + 0.1 * sin(time * 90 + i)', map = 'viridis' }",
        "color = 'hsl({x / 5 + time * 90} 90% 60%)'",
    ]
    for key in live:
        compare(f"100,000 balls to PNG: fixed colours → `{key}`", *(f"carom render {file} -o out" for file in (plain, scene("live", swarm + key))))
    wall = (
        "canvas = { width = 1000, height = 1000 }\ntime.duration = 200\nball = [{ count = 100, radius = 4, speed = 600 }]\n"
        "[[obstacle]]\nname = 'bricks'\nshape = 'rect'\nsize = 8\nspacing = 30\nlayout = 'grid'\ncount = 1000\nvars.hp = 1e6\n"
        "[[rule]]\nwith = 'bricks'\ntarget = 'other'\nadd.hp = -1\n"
    )
    conditions = (
        "[[rule]]\non = 'condition'\nbody = 'bricks'\nif = 'hp <= 0'\nremove = 'target'\n"
        "[[rule]]\non = 'condition'\nif = 'sum(bricks, hp) == 0'\nremove = 'target'\ntarget = 'bricks'\n"
    )
    compare("hits on 1,000 bricks → with a condition on each, and on their sum", motion(scene("wall", wall)), motion(scene("watched", wall + conditions)))


def drawings() -> None:
    def compare(what: str, first: str, second: str, flags: str = "") -> None:
        a, b = measure(*(f"carom render {scene(name, text)} -o out {flags}" for name, text in [("first", first), ("second", second)]))
        row(what, f"{a.seconds:.3g} s, {a.megabytes:.0f} MB → {b.seconds:.3g} s, {b.megabytes:.0f} MB: {b.seconds / a.seconds:.2f} times")

    def course(screens: int) -> str:
        """Racers that drift down among pegs, a screen in two seconds, or bounce within one."""
        camera = "camera = { size = [1080, 1920], zoom = 1, position = [540, 'mean(racers, y)'], smooth = 0.5, confined = true }"
        return (
            f"canvas = {{ width = 1080, height = {1920 * screens}, clear = 0.3, samples = 4, background = '#111' }}\n"
            f"time = {{ fps = 60, duration = 38 }}\n{camera if screens > 1 else ''}\n"
            "ball = [{ name = 'racers', count = 12, radius = 24, position = ['45 + 90 * i', '60 + 40 * i'], velocity = ['random(-200, 200)', 960], "
            "collisions = 'pass', color.by = 'index' }]\n"
            f"obstacle = [{{ shape = 'disc', radius = 14, count = {60 * screens}, layout = 'grid', columns = 6, spacing = [180, 192], "
            "position = [90, 96], collisions = 'pass' }]"
        )

    table("to PNG at 1080×1920", "measured")
    compare("12 racers: one screen and no camera → followed down 20 screens", course(1), course(20))
    compare("the same camera, 300 frames: a course of 20 screens → 200", course(20), course(200), "--frames 0-299")
    tall = "canvas = { width = 1080, height = 1920, background = '#111' }\n"
    second = tall + "time = { fps = 60, duration = 1 }\n"
    spray = "count = 100000, speed = { min = 0, max = 500 }, color = 'gold'"
    compare(
        "100,000 passing balls → sparks of their size",
        second + f"ball = [{{ {spray}, radius = 1.5, position = [540, 960], collisions = 'pass' }}]",
        second + f"rule = [{{ on = 'time', at = 0, burst = {{ {spray}, size = 3, drag = 0, lifetime = 1000 }} }}]",
    )

    def strings(count: int) -> str:
        return (
            second + f"ball = [{{ name = 'ball', speed = 500 }}]\nrule = [{{ on = 'time', every = 0.0001, times = {count}, body = 'ball', draw = 'string' }}]\n"
            "draw = [{ name = 'string', count = 0, shape = 'line', position = [0, 0], thickness = 1, "
            "points = [['random(0, 1080)', 'random(0, 1920)'], ['x', 'y']] }]"
        )

    compare("lines left by rules: 1,000 → 10,000", strings(1000), strings(10_000), "--set time.duration=2 --frames 60-119")
    # Simulating up to the frames is not the chart's cost, so that of the first frame alone is taken off.
    chart = scene("chart", tall + "time = { fps = 60, duration = 3620 }\nworld.gravity = 900\nball = [{ speed = 500 }]\nchart = [{ values = ['kinetic', 'potential'] }]")
    costs = []
    for seconds in (60, 3600):
        render = f"carom render {chart} -o out --set time.duration={seconds + 10} --frames {60 * seconds}"
        one, many = measure(render, f"{render}-")
        costs.append((many.seconds - one.seconds) / 0.599)
    row("a frame of a chart: at one minute → at one hour", f"{costs[0]:.3g} ms → {costs[1]:.3g} ms: {costs[1] / costs[0]:.2f} times")


def sound() -> None:
    table("to WAV", "measured")
    clip = "time.duration = 30\nball = [{ speed = 300 }]\nrule = [{ play = 'C4' }]\n"
    for name in ("hour.wav", "hour.mp3"):
        if not (WORK / name).exists():
            once(f"ffmpeg -v error -f lavfi -i anoisesrc=d=3600:r=44100:a=0.3 -ac 2 {name}")
        backed = clip + f"audio = [{{ file = '{name}', offset = 3000 }}]"
        a, b = measure(*(f"carom render {scene(title, text)} -o out/a.wav" for title, text in [("first", clip), ("second", backed)]))
        row(f"a clip of 30 s → over `{name}`, from its 50th minute", f"{a.seconds:.2g} s, {a.megabytes:.0f} MB → {b.seconds:.2g} s, {b.megabytes:.0f} MB")
    for count in (2000, 20_000):
        # At 500 ticks to a beat, a tick is a millisecond.
        gaps = random.Random(1).choices([61, 61, 61, 125], k=count)
        track = b"".join(bytes([gap, 0x90, 48 + index % 36, 100]) for index, gap in enumerate(gaps)) + b"\0\xff\x2f\0"
        (WORK / "tune.mid").write_bytes(b"MThd\0\0\0\x06\0\0\0\x01\x01\xf4MTrk" + len(track).to_bytes(4, "big") + track)
        [cost] = measure("carom compose tune.mid -o out/tune.toml")
        row(f"`compose`: {count:,} quick notes in {sum(gaps) / 60_000:.1f} minutes", f"{cost.seconds:.2g} s, {cost.megabytes:.0f} MB")


def mechanics() -> None:
    def compare(what: str, *texts: str) -> None:
        a, b = (cost.seconds for cost in measure(*(motion(scene(f"mechanics{index}", text)) for index, text in enumerate(texts))))
        row(what, f"{a:.3g} s → {b:.3g} s: {b / a:.1f} times")

    def chain(links: int, solver: str) -> str:
        """It hangs, and swings in a wind."""
        return (
            f"canvas = {{ width = 4000, height = {8 * links + 100} }}\ntime.duration = 3\nworld = {{ gravity = 980, solver = '{solver}' }}\n"
            f"ball = [{{ name = 'beads', count = {links}, radius = 3, position = [2000, '8 * n'], acceleration = [100, 0] }}]\n"
            "link = [{ from = [2000, 0], to = 'beads[0]' }, { chain = 'beads' }]"
        )

    def cloud(count: int) -> str:
        return (
            "canvas = { width = 1000, height = 1000 }\ntime = { fps = 10, frames = 2 }\nworld.collisions = 'pass'\n"
            f"ball = [{{ count = {count}, radius = 1, mass = {1 / count} }}]\nforce = [{{ attraction = 1e7, softening = 5 }}]"
        )

    table("motion only", "measured")
    for solver in ("exact", "rigid"):
        compare(f"3 s of a chain under `{solver}`: 100 → 1,000 links", chain(100, solver), chain(1000, solver))
    compare("0.1 s of attracting bodies: 2,000 → 20,000", cloud(2000), cloud(20_000))


def textbook() -> None:
    def compare(what: str, first: str, second: str) -> None:
        a, b = (cost.seconds for cost in measure(first, second))
        row(what, f"{a:.3g} s → {b:.3g} s: {b / a:.2f} times")

    def liquid(across: int, down: int) -> str:
        """In a wrapped box, so that each particle has as many neighbours at any size."""
        return (
            f"canvas = {{ width = {23 * across}, height = {20 * down} }}\ntime = {{ fps = 10, frames = 3 }}\n"
            "world = { collisions = 'pass', mass = 'equal' }\nwalls.wrap = true\n"
            f"ball = [{{ count = {across * down}, radius = 2, speed = 120, "
            f"position = ['23 * (i % {across} + 0.25 + floor(i / {across}) % 2 / 2)', '20 * floor(i / {across}) + 10'] }}]\n"
            "force = [{ pair = '96000 / distance * (2 * (20 / distance)^12 - (20 / distance)^6)', range = 50 }]"
        )

    table("motion only", "measured")
    few, many = motion(scene("few", liquid(25, 40))), motion(scene("many", liquid(100, 100)))
    compare("0.2 s of Lennard-Jones particles, by `pair`: 1,000 → 10,000", few, many)
    box = motion(gas("box", 1000, 3, 0.2, 100))
    compare("100 s of a gas of 1,000 balls: between walls → wrapped", box, f"{box} --set walls.wrap=true")
    heap = "canvas = { width = 400, height = 600 }\ntime.duration = 6\nworld = { gravity = 980, friction = 0.4, restitution = 0.2 }\nball = [{ count = 600, radius = 7 }]"
    for solver in ("rigid", "grains"):
        show = f"carom trace {scene('heap', heap)} --set world.solver={solver} --show"
        compare(f"a heap of 600 under `{solver}`: each speed read at each frame → each acceleration", f"{show} 'sum(bodies, vy)'", f"{show} 'sum(bodies, ay)'")


def series() -> None:
    def compare(what: str, first: str, second: str) -> None:
        a, b = (cost.seconds for cost in measure(first, second))
        row(what, f"{a:.3g} s → {b:.3g} s: {b / a:.2f} times")

    table("what", "measured")
    bout = scene(
        "bout",
        "canvas = { width = 1080, height = 1920, clear = 0.3 }\ntime = { fps = 60, duration = 10 }\nworld.gravity = 900\n"
        "ball = [{ count = 40, radius = 30, speed = 500, color.by = 'index' }]\n"
        "rule = [{ play = ['C5', 'E5', 'G5'] }, { on = 'time', at = 2, stop = 0 }]",
    )
    film = scene("film", "".join(f"[[shot]]\nscene = '{bout}'\nseed = {seed}\n" for seed in (1, 2, 3)))
    for kind, out in [("PNG", ""), ("MP4", ".mp4")]:
        apart = f"for seed in 1 2 3; do carom render {bout} --seed $seed -o out/$seed{out}; done"
        compare(f"three shots of 2 s at 1080×1920, to {kind}: apart → as a film", apart, f"carom render {film} -o out/film{out}")
    take = scene("take", "canvas = { width = 64, height = 64 }\ntime.frames = 32\nball = [{ count = 3, radius = 5, speed = 60 }]")
    loop = f"for seed in $(seq 1000); do carom render {take} --seed $seed -o out/$seed.gif; done"
    compare("1,000 takes of 32 frames at 64×64, to GIF: `--seeds` → a shell loop", f"carom render {take} --seeds 1-1000 -o 'out/{{seed}}.gif'", loop)
    scene(
        "bumper",
        "vars.score = 0\nobstacle = [{ name = 'rim', shape = 'ring', radius = 20 }]\nball = [{ name = 'pea', radius = 3, position = [300, 200], speed = 50 }]\n"
        "rule = [{ body = 'pea', with = 'rim', add.score = 1 }]\ndraw = [{ shape = 'disc', radius = 2 }]",
    )
    board = (
        "canvas = {{ width = 2000, height = 2000 }}\n"
        "use = [{{ file = 'bumper.toml', name = 'bumpers', count = {}, position = ['25 + 50 * (i % 40)', '25 + 50 * floor(i / 40)'] }}]"
    )
    compare("`check`, of parts with a ball, an obstacle, a drawing and a rule: 100 → 1,000", *(f"carom check {scene(f'board{n}', board.format(n))}" for n in (100, 1000)))


def grains() -> None:
    peer = box2d.build(WORK)

    def ours(name: str, cores: str) -> str:
        return f"taskset -c {cores} {motion(f'{name}.toml')} > {name}.csv"

    table("one core", "carom; worst overlap", "Box2D 3.2; worst overlap", "times as fast")
    # Box2D's steps a second, substeps, contact frequency and slowest bounce: its quickest for about the same overlap.
    for name, settings in [("pile", "100 24 300 100"), ("sand", "100 24 300 100")]:
        theirs = f"taskset -c 0 {peer} {settings} < {box2d.write_input(WORK / f'{name}.json')} > peer.csv"
        a, b = measure(ours(name, "0"), theirs)
        overlaps = [box2d.worst_overlap(WORK / file) for file in (f"{name}.csv", "peer.csv")]
        row(name, f"{a}; {overlaps[0]:.2f} px", f"{b}; {overlaps[1]:.2f} px", f"{b.seconds / a.seconds:.1f}")
    table("what", "measured")
    row("pile under `rigid`", *measure(motion("pile.toml --set world.solver=rigid")))
    one, two, many = measure(ours("sand", "0"), ours("sand", "0,1"), ours("dune", "0,1"))
    row("sand: two cores → one", f"{two.seconds:.3g} s → {one.seconds:.3g} s: {one.seconds / two.seconds:.2f} times")
    ratios = f"{many.seconds / two.seconds:.1f} times the time, {many.megabytes / two.megabytes:.1f} times the memory"
    row("two cores: 20,000 grains → 200,000 at the same depth", f"{two} → {many}: {ratios}")


def outlines() -> None:
    text, peer_input = shapes.pentagons(1000)
    (WORK / "pentagons.txt").write_text(peer_input)
    # The last of Box2D's settings has it find a contact again after 0.5 px. At its default of 5 px, they overlap by 0.7 px.
    ours, theirs, letters = measure(
        f"{motion(scene('pentagons', text))} > pentagons.csv",
        f"{box2d.build(WORK)} 100 24 300 100 0.5 < pentagons.txt > peer.csv",
        motion(scene("letters", shapes.letters(300))),
    )
    many = once(motion(scene("more-pentagons", shapes.pentagons(10_000)[0])))
    more_letters = once(motion(scene("more-letters", shapes.letters(3000))))
    overlaps = [shapes.worst_overlap(WORK / file) for file in ("pentagons.csv", "peer.csv")]
    table("5 s of a heap, motion only", "measured")
    row("1,000 pentagons: time; worst overlap", f"{ours}; {overlaps[0]:.2f} px")
    row("the same in Box2D 3.2", f"{theirs}; {overlaps[1]:.2f} px. carom takes {ours.seconds / theirs.seconds:.1f} times as long")
    row("10,000 pentagons", f"{many}: {many.seconds / ours.seconds:.1f} times")
    row("300 letters at 1080×1920", letters)
    row("3,000 letters", f"{more_letters}: {more_letters.seconds / letters.seconds:.1f} times")


def released_program() -> Path:
    folder = WORK / RELEASE
    program = folder / "target" / "release" / "carom"
    if not program.exists():
        folder.mkdir(exist_ok=True)
        archive = subprocess.run(["git", "archive", RELEASE], cwd=HERE.parent, check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
        subprocess.run(["cargo", "build", "--quiet", "--release", "--locked"], cwd=folder, check=True)
    return program


def showpieces() -> None:
    released = released_program()

    def compare(what: str, words: str) -> None:
        ours, theirs = measure(f"carom {words}", f"{released} {words}")
        row(what, ours, theirs, f"{theirs.seconds / ours.seconds:.2f}")

    table("work", "carom", "the last release", "times as fast")
    for name in ("ring-escape", "growing-ball", "multiply"):
        file = scene(name, (WORK / RELEASE / "scenes" / f"{name}.toml").read_text())
        # A passing test draws every frame and only hashes it. Each program has a golden of its own.
        tests = [f"carom test {file} --golden ours", f"{released} test {file} --golden released"]
        once("; ".join(f"{test} --update" for test in tests))
        ours, theirs = measure(*tests)
        row(f"{name}, drawn", ours, theirs, f"{theirs.seconds / ours.seconds:.2f}")
        compare(f"{name} to PNG", f"render {file} -o out")
    for name, out in [("small", "png"), ("hd", "png"), ("swarm", "png"), ("small", "a.gif"), ("hd", "a.gif"), ("swarm", "a.gif")]:
        compare(f"{name} to {out[-3:].upper()}", f"render {name}.toml -o out/{out}")
    table("what", "measured")
    render = f"carom render {HERE.parent / 'scenes' / 'ring-escape.toml'} -o out/a.mp4"
    draft, full = (cost.seconds for cost in measure(f"{render} --draft", render))
    row("`ring-escape` to MP4: `--draft` → full", f"{draft:.3g} s → {full:.3g} s: {full / draft:.2f} times")


def similarity(command: str) -> str:
    """The SSIM of the MP4 that `command` writes, against the frames in phone.yuv."""
    once(command)
    compare = f"ffmpeg -i out/a.mp4 {RAW_PHONE} -lavfi [0]settb=1,setpts=N[a];[1]settb=1,setpts=N[b];[a][b]ssim -f null -"
    report = subprocess.run(compare.split(), cwd=WORK, capture_output=True, text=True, check=True).stderr
    return report.rsplit("All:")[-1].split()[0][:6]


def phone() -> None:
    released = released_program()
    ratios: dict[str, list[float]] = {"a.gif": [], "png": [], "a.mp4": []}
    videos = []
    table("the last release → carom", "GIF", "PNG", "MP4")
    for name in ("ring-escape", "marble-race", "melody", "pendulum-wave"):
        render = f"render {WORK / RELEASE / 'scenes' / name}.toml --frames 120-299 -o out/"
        cells = []
        for out, found in ratios.items():
            theirs, ours = measure(f"{released} {render}{out}", f"carom {render}{out}")
            found.append(theirs.seconds / ours.seconds)
            cells.append(f"{theirs.seconds:.2f} → {ours.seconds:.2f} s, {theirs.written / 1e6:.3g} → {ours.written / 1e6:.3g} MB")
        row(f"`{name}`", *cells)
        planes = "-vf scale=out_color_matrix=bt709:out_range=tv -pix_fmt yuv420p -f rawvideo phone.yuv"
        to_planes = f"{render}; ffmpeg -v error -y -start_number 120 -i out/frame_%05d.png {planes}"
        # The two programs may draw different pixels, so each video is compared with its own program's frames.
        once(f"{released} {to_planes}")
        before = similarity(f"{released} {render}a.mp4")
        once(f"carom {to_planes}")
        with_ffmpeg, built_in = f"carom {render}a.mp4", f"PATH= {CAROM} {render}a.mp4"
        alone, own = measure(f"ffmpeg -v error {RAW_PHONE} {X264} out/a.mp4", built_in)
        after, without = similarity(with_ffmpeg), similarity(built_in)
        videos.append((f"`{name}`", f"{before} → {after}", f"{alone.seconds:.2f} s", f"{own.seconds:.2f} s, {own.written / 1e6:.3g} MB, {without}"))
    (WORK / "phone.yuv").unlink()
    row("times as fast, geometric mean", *(f"{statistics.geometric_mean(found):.2f}" for found in ratios.values()))
    table("MP4", "SSIM: the last release → carom", "x264 alone, on finished frames", "without ffmpeg: time, size, SSIM")
    for cells in videos:
        row(*cells)


def finish() -> None:
    plain = (HERE / "finish.toml").read_text()
    files = [scene("plain", plain), scene("finished", plain.replace("#+ ", ""))]
    table("5 s of a phone clip", "plain → with every key of the finish")
    for out in ("a.mp4", "png", "a.gif"):
        before, after = measure(*(f"carom render {file} -o out/{out}" for file in files))
        row(out[-3:].upper(), f"{before.seconds:.2f} s → {after.seconds:.2f} s: {after.seconds / before.seconds:.2f} times")


def codecs() -> None:
    for name, file in [("small", "small.toml"), ("hd", "hd.toml"), ("ring-escape", HERE.parent / "scenes" / "ring-escape.toml")]:
        once(f"carom render {file} --frames 100-119 -o out -o out/a.gif")
        manifest = HERE / "codecs" / "Cargo.toml"
        options = ["--quiet", "--release", "--manifest-path", str(manifest), "--target-dir", str(WORK / "codecs")]
        subprocess.run(["cargo", "run", *options, name, OUT], check=True)


def preview() -> None:
    table("example", "simulated in", "a seek: median; worst", "from a save of new looks to the last frame", "memory")
    shutil.copytree(HERE.parent / "scenes", WORK / "examples", dirs_exist_ok=True)
    for name in ("heap", "picture", "ring-escape", "growing-ball", "marble-race", "wrecking-ball", "lighthouse"):
        row(f"`{name}`", *seeking.measure(CAROM, WORK / "examples" / f"{name}.toml"))


def playground() -> None:
    subprocess.run([HERE.parent / "web" / "build"], check=True, stdout=subprocess.DEVNULL)
    table("in Chromium", "measured", "target")
    subprocess.run(["env", f"CAROM={CAROM}", "node", HERE.parent / "web" / "tests" / "benchmark.js"], check=True)


def python() -> None:
    environment = WORK / "python"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin" / "pip", "install", "--quiet", HERE.parent, "pymunk", "pillow"], check=True)
    table("32 frames of three balls, with masks and states", "clips a second", "target")
    subprocess.run([environment / "bin" / "python", HERE / "datasets.py"], check=True)


def stages() -> None:
    table("stage, one core, hd at `--scale 2` (4K)", "ms a frame")
    render = "carom render hd.toml --scale 2 -j1"
    # With no fading every frame must be drawn, so asking for the last alone times the drawing.
    load, simulate, draw, png = measure(
        "carom check hd.toml",
        motion("hd.toml --set time.frames=5000"),
        f"{render} --set canvas.clear=0.001 --set time.frames=200 --frames last -o out/a.png",
        f"{render} --set time.frames=60 -o out",
    )
    row("simulating", f"{(simulate.seconds - load.seconds) / 5:.3f}")
    row("drawing a frame that is not written (at most)", f"{draw.seconds / 0.2:.1f}")
    row("simulating, drawing and writing a PNG", f"{png.seconds / 0.06:.1f}")


def gif() -> None:
    table("scene", "ffmpeg and gifsicle", "carom", "carom `--quality 30`", "size ratio")
    scenes = HERE.parent / "scenes"
    cases = [(WORK / "small.toml", "0-149"), (WORK / "hd.toml", "20-31")]
    cases += [(scenes / f"{name}.toml", "0-99") for name in ("still", "drift", "head-on", "two-balls", "tumbling-blocks")]
    cases += [(scenes / "heap.toml", "150-199"), (scenes / "growing-ball.toml", "300-349 --scale 0.3"), (scenes / "ring-escape.toml", "100-149 --scale 0.3")]
    for path, frames in cases:
        row(*gif_quality.compare(CAROM, path, ["--frames", *frames.split()], WORK))


if __name__ == "__main__":
    sections = {section.__name__: section for section in (peers, right, growth, looks, formulas, drawings, sound, mechanics, textbook, series, grains, outlines, showpieces, phone, finish, codecs, preview, playground, python, stages, gif)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("sections", nargs="*", default=list(sections))
    arguments = parser.parse_args()
    ROUNDS = arguments.rounds
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=HERE.parent, check=True)
    for workload in ("small", "hd", "swarm", "gas", "pile", "sand", "dune"):
        subprocess.run([sys.executable, HERE / "workload.py", workload, WORK], check=True)
    for name in arguments.sections:
        sections[name]()
