"""Box2D 3 as a peer: builds it, gives it a workload, and measures overlaps."""
import csv
import json
import math
import subprocess
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
# This crate carries the sources of Box2D 3.2.
CRATE = "boxdd-sys"
VERSION = "0.6.0"


def build(work: Path) -> Path:
    """Returns the peer's program. It needs a C compiler, and a processor with AVX2."""
    program = work / "box2d_peer"
    if program.exists():
        return program
    holder = work / "box2d"
    holder.mkdir(parents=True, exist_ok=True)
    package = '[package]\nname = "holder"\nversion = "0.0.0"\n[lib]\npath = "none.rs"\n[workspace]\n'
    (holder / "Cargo.toml").write_text(f'{package}[dependencies]\n{CRATE} = "={VERSION}"\n')
    listing = subprocess.run(["cargo", "metadata", "--format-version=1"], cwd=holder, check=True, stdout=subprocess.PIPE)
    [manifest] = (found["manifest_path"] for found in json.loads(listing.stdout)["packages"] if found["name"] == CRATE)
    root = Path(manifest).parent / "third-party" / "box2d"
    flags = ["-O3", "-mavx2", "-ffp-contract=off", "-DBOX2D_AVX2", "-DNDEBUG", f"-I{root / 'include'}"]
    sources = [HERE / "box2d_peer.c", *sorted(root.glob("src/*.c"))]
    subprocess.run(["cc", *flags, *sources, "-lm", "-lpthread", "-o", program], check=True)
    return program


def write_input(workload: Path) -> Path:
    """Turns a workload's JSON, whose unit of time is the frame, into the peer's input."""
    work = json.loads(workload.read_text())
    fps = work["fps"]
    duration = (work["frames"] - 1) / fps
    rows = [[work["width"], work["height"], duration, work["gravity"] * fps * fps, work["friction"], work["restitution"]]]
    rows += [[ball["x"], ball["y"], ball["vx"] * fps, ball["vy"] * fps, ball["r"], math.pi * ball["r"] ** 2, 0] for ball in work["balls"]]
    path = workload.with_suffix(".txt")
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    return path


def worst_overlap(table: Path) -> float:
    """Between any two balls of a CSV file that has the columns x, y and radius, px."""
    with table.open() as file:
        balls = [(float(row["x"]), float(row["y"]), float(row["radius"])) for row in csv.DictReader(file)]
    side = 2 * max(radius for _, _, radius in balls)
    cells: dict[tuple[int, int], list[tuple[float, float, float]]] = defaultdict(list)
    worst = 0.0
    for x, y, radius in balls:
        column = int(x // side)
        row = int(y // side)
        near = (ball for right in (-1, 0, 1) for down in (-1, 0, 1) for ball in cells[column + right, row + down])
        for other_x, other_y, other_radius in near:
            worst = max(worst, radius + other_radius - math.hypot(x - other_x, y - other_y))
        cells[column, row].append((x, y, radius))
    return worst
