"""A scene gives what the program gives."""

import io
import os
import pickle
import shutil
import wave
from pathlib import Path

import carom
import numpy as np
import pandas as pd
import pytest
from PIL import Image

TEXT = """canvas = { width = 90, height = 60, clear = 0.3 }
time = { fps = 20, frames = 30 }
ball = [{ count = 3, radius = 8, speed = 150 }]
rule = [{ with = "wall", play = "C5", pan = -1 }]
"""
DICT = {
    "canvas": {"width": np.int64(90), "height": 60, "clear": 0.3, "border": None},
    "time.fps": 20,
    "time.frames": 30,
    "ball": ({"count": 3, "radius": np.float32(8), "speed": 150},),
    "rule": [{"with": "wall", "play": "C5", "pan": -1}],
}


def table(csv):
    return pd.read_csv(io.StringIO(csv), float_precision="round_trip")


def test_frames_equal_the_programs_pngs(program):
    Path("a.toml").write_text(TEXT)
    program("render", "a.toml", "--seed", 4, "--set", "world.gravity=500", "--scale", 0.5, "-o", "out/")
    expected = np.array([np.array(Image.open(path).convert("RGBA")) for path in sorted(Path("out").glob("*.png"))])
    for scene in carom.Scene(DICT), carom.Scene("a.toml", seed=9), carom.Scene.parse("\ufeff" + TEXT.replace("\n", "\r\n")):
        scene = scene.replace({"world.gravity": 500}, seed=4)
        assert (scene.seed, scene.fps, scene.frame_count) == (4, 20, 30)
        assert np.array_equal(scene.frames(scale=0.5), expected)
    assert np.array_equal(scene.frames(range(3, 30, 7), scale=0.5), expected[3::7])
    assert np.array_equal(scene.frames(-1, scale=0.5), expected[-1])
    assert np.array_equal(list(scene.iter_frames(scale=0.5)), expected)
    assert scene.frames([]).shape == (0, 60, 90, 4)


@pytest.mark.parametrize("name", ["projectile", "bricks", "tournament"])
def test_traces_and_events_equal_the_programs(program, example, name):
    scene = carom.Scene(example(name))
    same = {"check_dtype": False, "check_exact": True}
    expected = table(program("trace", example(name), "--frames", "20-40"))
    pd.testing.assert_frame_equal(pd.DataFrame(scene.trace(range(20, 41))), expected, **same)
    expected = table(program("trace", example(name), "--show", "energy", "'a'"))
    pd.testing.assert_frame_equal(pd.DataFrame(scene.trace(show=["energy", "'a'"])), expected, **same)
    expected = table(program("trace", example(name), "--events")).fillna({"id": -1})
    events = pd.DataFrame(scene.events())
    pd.testing.assert_frame_equal(events.drop(columns=["frame", "other"]), expected.drop(columns="other"), **same)


def test_an_event_has_the_first_frame_that_shows_it():
    scene = carom.Scene({"time": {"fps": 7, "frames": 20}, "ball": [{"position": [430, 200], "velocity": [100, 0]}]})
    hits = pd.DataFrame(scene.events()).query("kind == 'hit'")
    assert hits[["frame", "time", "id", "other", "x", "speed"]].values.tolist() == [[11, 1.5, 0, "right", 580, 100]]


def test_sound_and_files_equal_the_programs(program):
    Path("a.toml").write_text(TEXT)
    program("render", "a.toml", "-o", "b.wav", "-o", "b.gif", "--quality", 30)
    scene = carom.Scene(DICT)
    scene.render("a.gif", Path("a.wav"), quality=30)
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
    with wave.open("b.wav") as file:
        expected = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2)
    sound = scene.sound()
    assert (sound.dtype, sound.shape) == (np.float32, (1.5 * carom.SAMPLE_RATE, 2))
    assert np.array_equal(sound * 32768, expected) and abs(sound[:, 0]).max() > 0.05


def test_a_scene_pickles_with_its_files(example):
    shutil.copytree(example("tournament").parent, "scenes")
    scenes = [carom.Scene("scenes/tournament.toml"), carom.Scene("scenes/marble-race.toml").replace({"time.duration": 1}, seed=3)]
    os.chdir("scenes/parts")
    pickled = pickle.dumps(scenes)
    expected = [scene.frames(50, scale=0.1) for scene in scenes]
    os.chdir("../..")
    shutil.rmtree("scenes")
    for scene, frame in zip(pickle.loads(pickled), expected, strict=True):
        assert np.array_equal(scene.frames(50, scale=0.1), frame)


def test_files_may_be_given_as_bytes():
    scene = carom.Scene({"ball": [{"data": "rows.csv", "radius": "data.size"}]}, files={"rows.csv": b"size\n5\n9\n"})
    assert scene.trace(0)["radius"].tolist() == [5, 9]


def test_any_text_stays_text():
    text = "\"quoted\" \\ \n\t\x7f é 𝄞 ]\n[[ball]]"
    scene = carom.Scene({"vars": {"words": {"each": [text]}}, "ball": [{}]})
    assert scene.trace(0, show="words")["words"].tolist() == [text]
    assert scene.replace({"vars.words": "it's"}).trace(0, show="words")["words"].tolist() == ["it's"]


def test_a_dict_for_a_table_changes_only_its_own_keys():
    scene = carom.Scene(DICT).replace({"canvas": {"background": "black"}, "ball[0]": {"radius": {"min": 2, "max": 3}}})
    assert scene.frames(0).shape == (60, 90, 4) and scene.frames(0)[0, 0].tolist() == [0, 0, 0, 255]
    assert [2 < radius < 3 for radius in scene.trace(0)["radius"]] == [True] * 3


def test_an_event_before_the_clip_has_no_frame():
    scene = carom.Scene({"time": {"frames": 5, "fps": 10, "start": 1}, "ball": [{"lifetime": 1.25}, {"lifetime": 0.5}]})
    batch = scene.batch([0], ["states", "events"])
    assert batch["events"][["frame", "id"]].tolist() == [(-1, 1), (3, 0)] and batch["states"].shape == (1, 5, 2, 7)
