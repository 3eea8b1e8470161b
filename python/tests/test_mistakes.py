"""Bad input raises, and says where it is."""

import os
import pickle
import signal
import threading
from pathlib import Path

import carom
import pytest

BALL = {"ball": [{}]}
ENDLESS = {"time.frames": 1_000_000, "canvas": {"width": 8, "height": 8}, "ball": [{"count": 200, "radius": 0.1, "speed": 3000}]}


@pytest.mark.parametrize(
    "scene, words",
    [
        ({"ball": [{"radius": -1}]}, ["ball[0].radius: "]),
        ({"ball": [{}, {"raduis": 5}]}, ["ball[1].raduis: unknown key", "did you mean `radius`?"]),
        ({"ball": [{"position": [1, "2 +"]}], "canvas": {"width": "wide"}}, ["ball[0].position[1]: ", "canvas.width: "]),
        ({"ball": [{"speed": float("nan")}]}, ["ball[0].speed: "]),
        ({"ball": [{"count": 10**30}]}, ["ball[0].count: "]),
        ({"ball": [{"color": {1, 2}}]}, ["ball[0].color: ", "not set"]),
        ({"ball": [{3: 4}]}, ["ball[0]: the key 3"]),
        ({"ball": [{"image": "none.png"}]}, ["ball[0].image: ", "none.png"]),
        ("none.toml", ["cannot read `none.toml`"]),
        ("[[ball]]\nspeed = 3", ["Scene.parse"]),
    ],
)
def test_a_mistake_in_a_dict_is_named_by_its_path(scene, words):
    with pytest.raises(carom.SceneError) as raised:
        carom.Scene(scene)
    assert all(word in str(raised.value) for word in words), raised.value
    assert "scene:" not in str(raised.value)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_a_mistake_in_a_file_has_the_programs_message(program):
    Path("a.toml").write_text("[[ball]]\nraduis = 5\n")
    with pytest.raises(carom.SceneError) as raised:
        carom.Scene("a.toml")
    assert str(raised.value) in program("check", "a.toml", code=2)


def test_a_dict_that_contains_itself_is_refused():
    scene = {}
    scene["world"] = scene
    with pytest.raises(carom.SceneError, match="contain itself"):
        carom.Scene(scene)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda scene: scene.replace({"ball[0].radius": -1}), "ball.0.radius: "),
        (lambda scene: scene.replace({"world.gravty": 1}), "did you mean `gravity`"),
        (lambda scene: scene.replace(seed=2**63), "64 bits"),
        (lambda scene: scene.trace(show="enrgy"), "`enrgy`: unknown name"),
        (lambda scene: scene.frames(250), "no frame 250"),
        (lambda scene: scene.frames([2, 1]), "rising order"),
        (lambda scene: scene.frames(scale=0), "above 0"),
        (lambda scene: scene.frames(0, scale=1e9), "picture"),
        (lambda scene: scene.batch([0], ["depth"]), "no array named `depth`"),
        (lambda scene: scene.batch([0], frames=range(251)), "no frame 250"),
        (lambda scene: scene.batch([0], frames=[-1]), "from the end"),
        (lambda scene: scene.batch([0], jobs=0), "jobs"),
        (lambda scene: scene.batch(range(10**6)), r"at least 240000.00 GB of memory"),
        (lambda scene: scene.batch(range(10**12)), "iter_batches"),
        (lambda scene: scene.render("a.bmp"), "does not know that format"),
        (lambda scene: scene.render("a.gif", frames=range(0, 9, 2)), "no gaps"),
    ],
)
def test_a_wrong_argument_raises(call, words):
    with pytest.raises(carom.SceneError, match=words):
        call(carom.Scene(BALL))


def test_the_first_seed_that_fails_is_named():
    scene = carom.Scene({"vars": {"luck": {"min": 0, "max": 1}}, "ball": [{}]})
    unlucky = [seed for seed in range(50) if scene.replace(seed=seed).trace(0, show="luck")["luck"][0] < 0.2]
    scene = scene.replace({"ball[0].radius": "if(luck < 0.2, -1, 5)"}, seed=min(set(range(50)) - set(unlucky)))
    with pytest.raises(carom.SceneError, match=f"with seed {unlucky[0]}$"):
        scene.batch(range(50), "states")


def test_warnings_are_pythons_and_point_at_the_caller():
    with pytest.warns(carom.SceneWarning, match=r"rule\[0\]\.volume: .* no effect") as given:
        carom.Scene({"ball": [{}], "rule": [{"with": "wall", "color": "red", "volume": 0.5}]})
    assert given[0].filename == __file__


@pytest.mark.parametrize("call", [lambda scene: scene.batch(range(4), "masks"), lambda scene: scene.render("a.gif")])
def test_ctrl_c_stops_long_work_and_leaves_the_scene_whole(call):
    scene = carom.Scene(ENDLESS)
    expected = scene.frames(1)
    # It also shows that the GIL is free, or this thread could not run.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call(scene)
    assert os.listdir() == [] and (scene.frames(1) == expected).all()
