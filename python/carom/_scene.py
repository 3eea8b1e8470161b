"""The class `Scene`."""

import base64
import math
import numbers
import os
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native, _toml
from ._arguments import Frames, frame_numbers, job_count, names, positive_scale, seed_number, seed_numbers
from ._native import SceneError, SceneWarning

SAMPLE_RATE = 48_000
"""Samples in a second of `Scene.sound`."""

Arrays: TypeAlias = dict[str, NDArray[Any]]
FilePath: TypeAlias = str | os.PathLike[str]

# A notebook shows at most so many seconds, and so many pixels a side, so that it stays quick and small.
NOTEBOOK_SECONDS = 20
NOTEBOOK_PIXELS = 480


class Scene:
    """A checked scene. It never changes, and it pickles with its files.

    `source` is a dict with the keys of a scene's TOML, or the path of a scene's file. `seed` takes the place of the scene's.
    Paths in a dict are from the working directory, unless `files` gives each file's bytes by its path.

    Raises `SceneError` with every mistake in it, and gives a `SceneWarning` for what is doubtful.
    """

    def __init__(
        self, source: Mapping[str, Any] | FilePath, *, seed: int | None = None, files: Mapping[str, bytes] | None = None
    ) -> None:
        text: tuple[str, str | None, list[str]]
        if isinstance(source, Mapping):
            text = ("scene", *_toml.document(source))
        elif isinstance(source, str) and ("\n" in source or source.startswith("[")) and not os.path.exists(source):
            raise SceneError("this looks like a scene's text, and not its path: use `Scene.parse`")
        else:
            text = (os.fspath(source), None, [])
        self._native = _native.Scene(text, _file_bytes(files), [], _seed(seed))

    @classmethod
    def parse(cls, text: str, *, seed: int | None = None, files: Mapping[str, bytes] | None = None) -> "Scene":
        """A scene from the text of its TOML."""
        return cls._around(_native.Scene(("scene", text, []), _file_bytes(files), [], _seed(seed)))

    @classmethod
    def _around(cls, native: _native.Scene) -> "Scene":
        scene = cls.__new__(cls)
        scene._native = native
        return scene

    def replace(self, changes: Mapping[str, Any] | None = None, *, seed: int | None = None) -> "Scene":
        """A copy with other values, by their paths: `{"world.gravity": 500, "ball[0].count": 9}`."""
        settings = [setting for path, value in (changes or {}).items() for setting in _toml.settings(path, value)]
        return self._around(self._native.replace(settings, _seed(seed)))

    @property
    def seed(self) -> int:
        """What its random values come from."""
        return self._native.facts()[1]

    @property
    def fps(self) -> float:
        """Frames in a second."""
        return self._native.facts()[4]

    @property
    def frame_count(self) -> int:
        """The number of frames. A scene that a rule can stop is run to find out."""
        return self._native.frame_count()

    def frames(self, frames: Frames | None = None, *, scale: float = 1) -> NDArray[np.uint8]:
        """The pictures, as uint8 [frames, height, width, 4]: red, green, blue and straight alpha.

        `frames` are numbers in rising order, by default all, and -1 is the last. One number gives [height, width, 4].
        `scale` redraws at so many times the size.
        """
        batch = self._native.batch([self.seed], ["frames"], self._chosen(frames), positive_scale(scale), 0)
        pictures: NDArray[np.uint8] = batch["frames"][0, 0] if isinstance(frames, numbers.Integral) else batch["frames"][0]
        return pictures

    def iter_frames(self, frames: Frames | None = None, *, scale: float = 1) -> Iterator[NDArray[np.uint8]]:
        """As `frames`, one picture at a time, in memory that does not grow."""
        return self._native.iter_frames(self._chosen(frames), positive_scale(scale))

    def trace(self, frames: Frames | None = None, *, show: str | Iterable[str] | None = None) -> Arrays:
        """The columns of `carom trace`, which `pandas.DataFrame` takes: a row for each body in each frame.

        With `show`, there is a row for each frame, and a column for each of these formulas.
        """
        return self._native.trace(self._chosen(frames), None if show is None else names(show))

    def events(self) -> Arrays:
        """The columns of `carom trace --events`, with the first frame at or after each. A missing frame or id is -1."""
        events = _with_events(self._native.batch([self.seed], ["events"], None, 1, 0))["events"]
        return {name: events[name].copy() for name, _ in _native.EVENT_FIELDS if name != "seed"}

    def sound(self) -> NDArray[np.float32]:
        """Left and right, as float32 [samples, 2] from -1 to 1, at `SAMPLE_RATE`."""
        return self._native.sound().reshape(-1, 2)

    def render(
        self,
        *paths: FilePath,
        frames: int | range | None = None,
        scale: float = 1,
        quality: int | None = None,
        jobs: int | None = None,
    ) -> None:
        """Writes files as `carom render -o` does. Each name chooses its format, and all share one simulation."""
        chosen = self._chosen(frames)
        if not chosen or chosen[-1] - chosen[0] + 1 != len(chosen):
            raise SceneError("`render` takes one frame, or a range of them with no gaps")
        if quality is not None and not 1 <= quality <= 100:
            raise SceneError("`quality` must be from 1 to 100")
        files = [os.fspath(path).replace("{seed}", str(self.seed)) for path in paths]
        span = (chosen[0], chosen[-1] + 1)
        self._native.render(files, span, positive_scale(scale), quality, job_count(jobs))

    def batch(
        self,
        seeds: Iterable[int],
        outputs: str | Iterable[str] = ("frames",),
        *,
        frames: Frames | None = None,
        scale: float = 1,
        jobs: int | None = None,
    ) -> Arrays:
        """Runs the scene with each of `seeds`, on all cores or on `jobs` of them, and returns the `outputs`:

        frames  uint8   [seed, frame, height, width, 4]
        masks   int32   [seed, frame, height, width]: 1 + the id of the body that covers most of the pixel, or 0
        flow    float32 [seed, frame, height, width, 2]: how far that point of the body moves by the next frame, in pixels
        boxes   float32 [seed, frame, id, 4]: left, top, right and bottom, in pixels of the picture
        states  float64 [seed, frame, id, 7]: x, y, vx, vy, angle and spin in the scene's units, and 1 if it is alive
        events  records of all seeds: `seed`, and the columns of `events`

        `seeds` and `lengths` are always there. A clip that stops early has only its first `lengths[seed]` frames, and zeros
        after them. So has a body that is not alive. A result that is too large for the memory is refused.
        """
        chosen = None if frames is None else frame_numbers(frames, None)
        arrays = self._native.batch(seed_numbers(seeds), names(outputs), chosen, positive_scale(scale), job_count(jobs))
        return _with_events(arrays)

    def iter_batches(
        self,
        seeds: Iterable[int],
        outputs: str | Iterable[str] = ("frames",),
        *,
        size: int = 64,
        frames: Frames | None = None,
        scale: float = 1,
        jobs: int | None = None,
    ) -> Iterator[Arrays]:
        """As `batch`, for `size` seeds at a time. `seeds` may be endless, as `itertools.count()` is."""
        if size < 1:
            raise SceneError("`size` must be at least 1")
        rest, wanted = iter(seeds), names(outputs)
        chosen = None if frames is None else frame_numbers(frames, None)
        parts = iter(lambda: list(islice(rest, size)), [])
        return (self.batch(part, wanted, frames=chosen, scale=scale, jobs=jobs) for part in parts)

    def _chosen(self, frames: Frames | None) -> list[int]:
        count = self.frame_count
        if frames is None:
            return list(range(count))
        return frame_numbers(frames, count)

    def __getstate__(self) -> object:
        return self._native.arguments()

    def __setstate__(self, state: Any) -> None:
        with warnings.catch_warnings():
            # They were given when the scene was first made.
            warnings.simplefilter("ignore", SceneWarning)
            self._native = _native.Scene(*state)

    def __repr__(self) -> str:
        name, seed, width, height, fps = self._native.facts()
        return f"<carom.Scene {name!r}, {width:g}x{height:g} at {fps:g} frames a second, seed {seed}>"

    def _repr_html_(self) -> str:
        """A GIF, which every kind of notebook plays, and keeps when it is saved."""
        _, _, width, height, fps = self._native.facts()
        count = min(self.frame_count, math.ceil(NOTEBOOK_SECONDS * fps))
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            # That a GIF cannot keep every frame of a quick clip is no fault of the scene.
            warnings.filterwarnings("ignore", ".*scene.gif", SceneWarning)
            path = Path(folder, "scene.gif")
            self.render(path, frames=range(count), scale=min(1, NOTEBOOK_PIXELS / max(width, height)))
            picture = base64.b64encode(path.read_bytes()).decode()
        note = f"<p>The first {NOTEBOOK_SECONDS} seconds.</p>" if count < self.frame_count else ""
        return f'<img src="data:image/gif;base64,{picture}" alt="The animation of the scene">{note}'


def _seed(seed: int | None) -> int | None:
    return None if seed is None else seed_number(seed)


def _file_bytes(files: Mapping[str, bytes] | None) -> dict[str, bytes] | None:
    return None if files is None else {os.fspath(path): content for path, content in files.items()}


def _with_events(arrays: Arrays) -> Arrays:
    if "events" in arrays:
        arrays["events"] = arrays["events"].view(np.dtype(_native.EVENT_FIELDS))
    return arrays
