"""The arrays of a batch, against geometry, against the pictures, and against `.npz`."""

import itertools
import multiprocessing
from pathlib import Path

import carom
import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw

ALL = ["frames", "masks", "flow", "boxes", "states", "events"]
SMALL = {"canvas": {"width": 96, "height": 64}, "time": {"frames": 12}, "ball": [{"count": 3, "radius": 9, "speed": 200}]}


def stripes():
    """A picture with smooth detail, so that a wrong flow shows."""
    y, x = np.mgrid[:128, :128]
    levels = [128 + 120 * np.sin(x / 9), 128 + 120 * np.sin(y / 11), 128 + 120 * np.sin((x - y) / 13)]
    Image.fromarray(np.dstack(levels).astype(np.uint8)).save("stripes.png")
    return "stripes.png"


def sampled(picture, x, y):
    """Bilinearly, where the centre of the first pixel is (0, 0)."""
    left, top = np.floor(x).astype(int), np.floor(y).astype(int)
    across, down = (x - left)[:, None], (y - top)[:, None]
    rows = [picture[row, left] * (1 - across) + picture[row, left + 1] * across for row in (top, top + 1)]
    return rows[0] * (1 - down) + rows[1] * down


def test_masks_boxes_and_states_agree_with_the_trace():
    looks = {"glow": 12, "opacity": 0.2, "radius": {"min": 1, "max": 12}}
    scene = carom.Scene(SMALL).replace({"canvas.clear": 0.05, "ball[0].count": 8} | {f"ball[0].{key}": looks[key] for key in looks})
    batch = scene.batch([5, 6], ALL, scale=1.5)
    # Each pixel is 15 × 15 points.
    y, x = (np.mgrid[: 96 * 15, : 144 * 15] + 0.5) / 15 / 1.5
    for place, seed in enumerate([5, 6]):
        for row in pd.DataFrame(scene.replace(seed=seed).trace([0, 11])).itertuples():
            share = (np.hypot(x - row.x, y - row.y) < row.radius).reshape(96, 15, 144, 15).mean((1, 3))
            is_marked = batch["masks"][place, row.frame] == row.id + 1
            assert is_marked[share > 0.55].all() and not is_marked[share < 0.45].any()
            box = np.array([row.x, row.y] * 2) + np.array([-1, -1, 1, 1]) * row.radius
            assert np.allclose(batch["boxes"][place, row.frame, row.id], 1.5 * box, atol=1e-4)
            assert batch["states"][place, row.frame, row.id].tolist() == [row.x, row.y, row.vx, row.vy, row.angle, row.spin, 1]


def test_the_masks_of_other_shapes_agree_with_their_pictures():
    scene = carom.Scene(
        {
            "canvas": {"width": 200, "height": 120, "background": "black"},
            "time.frames": 20,
            "block": [{"position": [50, 60], "size": [60, 20], "angle": 20, "spin": 90, "color": "red"}],
            "body": [{"shape": "star", "position": [140, 60], "radius": 40, "spin": -120, "color": "lime"}],
        }
    )
    batch = scene.batch([0], ALL)
    for body, channel in (0, 0), (1, 1):
        share, is_marked = batch["frames"][0, ..., channel] / 255, batch["masks"][0] == body + 1
        assert is_marked[share > 0.65].all() and not is_marked[share < 0.35].any()
        left, top, right, bottom = Image.fromarray(share[19] > 0.02).getbbox()
        assert np.allclose(batch["boxes"][0, 19, body], [left, top, right, bottom], atol=1.3)
    # Pillow's polygon of the block at frame 0, 8 times as fine.
    turn = np.exp(1j * np.radians(20))
    corners = [8 * (50 + 60j + turn * corner) - 0.5 - 0.5j for corner in (30 + 10j, -30 + 10j, -30 - 10j, 30 - 10j)]
    fine = Image.new("L", (1600, 960))
    ImageDraw.Draw(fine).polygon([(corner.real, corner.imag) for corner in corners], fill=255)
    share = np.array(fine.reduce(8)) / 255
    assert (batch["masks"][0, 0][share > 0.7] == 1).all() and (batch["masks"][0, 0][share < 0.3] != 1).all()


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"camera": {"position": ["150 + 60 * time", "100 - 30 * time"], "zoom": "1 + time"}},
        {"walls.wrap": True, "ball[0].position": [285, 100]},
        {"ball[0].name": "big", "rule": [{"on": "time", "every": 0.04, "target": "big", "add": {"radius": 1}}]},
    ],
    ids=["still", "camera", "wrap", "growth"],
)
def test_a_frame_warped_by_its_flow_matches_the_next(changes):
    paint = {"image": stripes(), "velocity": [90, 40], "spin": 200}
    scene = carom.Scene(
        {
            "canvas": {"width": 300, "height": 200},
            "time": {"fps": 25, "frames": 12},
            "ball": [{"position": [200, 100], "radius": 30} | paint],
            "block": [{"position": [100, 80], "size": [60, 50]} | paint],
        }
    ).replace(changes)
    frames, masks, flow = (scene.batch([0], ALL)[name][0] for name in ("frames", "masks", "flow"))
    errors, errors_without_flow = [], []
    for frame in range(11):
        is_inside = np.all([np.roll(masks[frame], shift, (0, 1)) > 0 for shift in itertools.product((-3, 3), repeat=2)], axis=0)
        y, x = np.nonzero(is_inside)
        to_x, to_y = x + flow[frame, y, x, 0], y + flow[frame, y, x, 1]
        stays = (to_x >= 0) & (to_x < 299) & (to_y >= 0) & (to_y < 199)
        assert stays.sum() > 2000
        now = frames[frame, y[stays], x[stays]].astype(float)
        errors.append(abs(sampled(frames[frame + 1], to_x[stays], to_y[stays]) - now).mean())
        errors_without_flow.append(abs(frames[frame + 1, y[stays], x[stays]] - now).mean())
    assert max(errors) < 2 and np.mean(errors_without_flow) > 15
    assert not flow[masks == 0].any() and abs(flow).max() < 25 and flow[11].any()


def test_results_do_not_depend_on_threads_or_on_the_other_seeds():
    scene = carom.Scene(SMALL)
    whole = scene.batch(range(9), ALL)
    alone = scene.batch(range(9), ALL, jobs=1)
    parts = list(scene.iter_batches(range(9), ALL, size=4, jobs=5))
    assert [len(part["seeds"]) for part in parts] == [4, 4, 1]
    for name, array in whole.items():
        assert array.tobytes() == alone[name].tobytes() == np.concatenate([part[name] for part in parts]).tobytes()
    assert np.array_equal(whole["frames"][7], scene.replace(seed=7).frames())
    assert next(scene.iter_batches(itertools.count(3), "states", size=2))["seeds"].tolist() == [3, 4]


def test_clips_that_stop_and_bodies_that_are_not_alive_are_zeros():
    scene = carom.Scene(
        {
            "canvas": {"width": 60, "height": 40},
            "time": {"fps": 10, "frames": 10},
            "vars": {"end": {"min": 0.35, "max": 0.85}},
            "ball": [{"radius": 5, "lifetime": 0.15}, {"radius": 5}],
            "rule": [{"on": "time", "at": "end", "stop": 0}],
        }
    )
    batch = scene.batch(range(8), ALL)
    assert batch["frames"].shape == (8, 10, 40, 60, 4) and len(set(batch["lengths"])) > 2
    for seed, length in enumerate(batch["lengths"]):
        assert length == scene.replace(seed=seed).frame_count
        assert batch["states"][seed, :, 0, 6].tolist() == [1, 1] + [0] * 8
        assert batch["states"][seed, :, 1, 6].sum() == length and not batch["frames"][seed, length:].any()


def test_npz_has_the_same_arrays(program, example):
    program("render", example("bricks"), "--seeds", "3-4", "--frames", "20-39", "--scale", 0.25, "-o", "data/{seed}.npz")
    for seed in 3, 4:
        batch = carom.Scene(example("bricks")).batch([seed], ALL, frames=range(20, 40), scale=0.25)
        with np.load(f"data/{seed}.npz") as stored:
            assert list(stored) == ALL and len(stored["events"]) > 0
            for name in ALL:
                expected = batch[name] if name == "events" else batch[name][0]
                assert (stored[name].dtype, stored[name].shape) == (expected.dtype, expected.shape)
                assert stored[name].tobytes() == expected.tobytes()
    program("render", example("gravity"), "-o", "some.npz", "--arrays", "states,Masks", "--frames", "0-3")
    assert list(np.load("some.npz")) == ["masks", "states"]
    assert "a film has no `flow`" in program("render", example("tournament"), "-o", "a.npz", "--arrays", "flow", code=2)
    assert "not made in shards" in program("render", example("gravity"), "-o", "a.npz", "--shard", "1/2", code=2)
    assert not Path("a.npz").exists()


def last_masks(scene):
    return scene.batch([1, 2], "masks")["masks"][:, -1]


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_scene_works_in_another_process(method):
    scene = carom.Scene(SMALL)
    expected = last_masks(scene)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert np.array_equal(pool.apply_async(last_masks, [scene]).get(60), expected)
