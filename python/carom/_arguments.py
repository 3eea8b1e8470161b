"""Checks the arguments of a scene's methods."""

import operator
from collections.abc import Iterable, Sized
from itertools import islice, pairwise

from ._native import SceneError

# As many as a scene may have.
MOST_FRAMES = 1_000_000
MOST_SEEDS = 10_000_000
MOST_JOBS = 1024


def frame_numbers(frames: Iterable[int], count: int | None) -> list[int]:
    """They must rise. Given the clip's `count`, they must be in it, and a negative one counts from its end."""
    numbers = [operator.index(frame) for frame in islice(_listed(frames, "frames", "range(10)"), MOST_FRAMES + 1)]
    end = MOST_FRAMES if count is None else count
    least = 0 if count is None else -count
    for number in numbers:
        if not least <= number < end:
            raise SceneError(f"there is no frame {number}: frames count from 0, and the last is at most {end - 1}")
    numbers = [number % end for number in numbers]
    if any(later <= earlier for earlier, later in pairwise(numbers)):
        raise SceneError("frames must be in rising order, each once")
    return numbers


def seed_numbers(seeds: Iterable[int]) -> list[int]:
    is_known_too_long = isinstance(seeds, Sized) and len(seeds) > MOST_SEEDS
    numbers = [] if is_known_too_long else list(islice(_listed(seeds, "seeds", "range(100)"), MOST_SEEDS + 1))
    if is_known_too_long or len(numbers) > MOST_SEEDS:
        raise SceneError(f"a batch has at most {MOST_SEEDS:,} seeds: `iter_batches` takes any number")
    return [seed_number(seed) for seed in numbers]


def seed_number(seed: int) -> int:
    if not -(2**63) <= operator.index(seed) < 2**63:
        raise SceneError(f"a seed is a whole number that fits in 64 bits with a sign, not {seed}")
    return operator.index(seed)


def job_count(jobs: int | None) -> int:
    if jobs is not None and not 1 <= operator.index(jobs) <= MOST_JOBS:
        raise SceneError(f"`jobs` must be from 1 to {MOST_JOBS}, or None for all cores")
    return jobs or 0


def positive_scale(scale: float) -> float:
    if not 0 < scale < float("inf"):
        raise SceneError(f"`scale` must be a number above 0, not {scale}")
    return scale


def names(texts: str | Iterable[str]) -> list[str]:
    """One text is a list of one, and not of its letters."""
    return [texts] if isinstance(texts, str) else list(dict.fromkeys(texts))


def _listed(values: Iterable[int], name: str, example: str) -> Iterable[int]:
    if not isinstance(values, Iterable):
        raise TypeError(f"`{name}` takes several numbers, such as {example}, not {values!r}")
    return values
