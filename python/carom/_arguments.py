"""Checks the arguments of a scene's methods."""

import operator
from collections.abc import Iterable, Sized
from itertools import islice, pairwise
from numbers import Real
from typing import TypeAlias

from ._native import SceneError

Frames: TypeAlias = int | Iterable[int]

# As many as a scene may have.
MOST_FRAMES = 1_000_000
MOST_SEEDS = 10_000_000
MOST_JOBS = 1024


def frame_numbers(frames: Frames, count: int | None) -> list[int]:
    """They must rise. Given the clip's `count`, they must be in it, and a negative one counts from its end."""
    listed = frames if isinstance(frames, Iterable) else [frames]
    numbers = [_whole(frame, "frames", "range(10)") for frame in islice(listed, MOST_FRAMES + 1)]
    if count is None and any(number < 0 for number in numbers):
        raise SceneError("a batch cannot count frames from the end, since its clips may differ in length")
    end = MOST_FRAMES if count is None else count
    for number in numbers:
        if not -end <= number < end:
            raise SceneError(f"there is no frame {number}" + (f": the last is {count - 1}" if count else ""))
    numbers = [number % end for number in numbers]
    if any(later <= earlier for earlier, later in pairwise(numbers)):
        raise SceneError("frames must be in rising order, each once")
    return numbers


def seed_numbers(seeds: Iterable[int]) -> list[int]:
    if not isinstance(seeds, Iterable):
        raise TypeError(f"`seeds` takes several numbers, such as range(100), not {seeds!r}")
    is_known_too_long = isinstance(seeds, Sized) and len(seeds) > MOST_SEEDS
    numbers = [] if is_known_too_long else list(islice(seeds, MOST_SEEDS + 1))
    if not 1 <= len(numbers) <= MOST_SEEDS:
        raise SceneError(f"a batch has from 1 to {MOST_SEEDS:,} seeds: `iter_batches` takes any number")
    return [seed_number(seed) for seed in numbers]


def seed_number(seed: int) -> int:
    number = _whole(seed, "seed", "4")
    if not -(2**63) <= number < 2**63:
        raise SceneError(f"a seed is a whole number that fits in 64 bits with a sign, not {seed}")
    return number


def job_count(jobs: int | None) -> int:
    if jobs is not None and not 1 <= _whole(jobs, "jobs", "2") <= MOST_JOBS:
        raise SceneError(f"`jobs` must be from 1 to {MOST_JOBS}, or None for all cores")
    return jobs or 0


def positive_scale(scale: float) -> float:
    if not isinstance(scale, Real) or not 0 < float(scale) < float("inf"):
        raise SceneError(f"`scale` must be one number above 0, not {scale}")
    return scale


def names(texts: str | Iterable[str]) -> list[str]:
    """One text is a list of one, and not of its letters."""
    return [texts] if isinstance(texts, str) else list(dict.fromkeys(texts))


def _whole(value: int, name: str, example: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` takes whole numbers, such as {example}, not {value!r}") from None
