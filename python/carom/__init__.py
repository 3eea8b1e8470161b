"""Turns a short scene into an animation of bouncing, colliding things, or into arrays.

>>> import carom
>>> scene = carom.Scene({"ball": [{"count": 3, "speed": 200}]}, seed=4)
>>> scene.frames(range(10), scale=0.5).shape
(10, 200, 300, 4)

The pixels, the motion and the sound are those of the `carom` program, on every machine.
"""

from ._native import SceneError, SceneWarning, __version__
from ._scene import SAMPLE_RATE, Scene

__all__ = ["SAMPLE_RATE", "Scene", "SceneError", "SceneWarning", "__version__"]
