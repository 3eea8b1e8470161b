"""carom's GIF beside ffmpeg's palettegen and paletteuse followed by gifsicle -O3, both from the same frames."""
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence


def psnr(gif: Path, frames: Path, fps: float) -> float:
    """Over every frame, in dB. A GIF frame that lasts longer stands for several."""
    files = iter(sorted(frames.glob("*.png")))
    error, samples = 0, 0
    with Image.open(gif) as animation:
        for frame in ImageSequence.Iterator(animation):
            decoded = np.asarray(frame.convert("RGB"), dtype=np.int32)
            for _ in range(round(frame.info["duration"] * fps / 1000)):
                error += int(np.square(decoded - np.asarray(Image.open(next(files)).convert("RGB"))).sum(dtype=np.int64))
                samples += decoded.size
    assert next(files, None) is None, f"{gif} is too short"
    return 10 * np.log10(255**2 * samples / error) if error else float("inf")


def compare(carom: str, scene: Path, flags: list[str], work: Path) -> list[str]:
    """A row: size and PSNR of the peer, of carom's default, and of carom at --quality 30."""
    frames, ours, low, theirs = work / "frames", work / "ours.gif", work / "low.gif", work / "theirs.gif"
    shutil.rmtree(frames, ignore_errors=True)
    render = [carom, "render", "-q", scene, "--set", "time.fps=50", *flags]
    subprocess.run([*render, "-o", frames, "-o", ours], check=True)
    subprocess.run([*render, "-o", low, "--quality", "30"], check=True)
    palette = "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"
    source = ["-framerate", "50", "-pattern_type", "glob", "-i", frames / "*.png"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *source, "-vf", palette, theirs], check=True)
    subprocess.run(["gifsicle", "-w", "-b", "-O3", theirs], check=True)
    cells = [f"{gif.stat().st_size / 1e3:,.1f} kB, {psnr(gif, frames, 50):.1f} dB" for gif in (theirs, ours, low)]
    return [scene.stem, *cells, f"{ours.stat().st_size / theirs.stat().st_size:.2f}"]
