"""Times the preview's server, as its page uses it."""
import json
import random
import statistics
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import Any

# The height of the picture in a usual window.
HEIGHT = 800


class Preview:
    def __init__(self, carom: Path, scene: Path) -> None:
        self.process = subprocess.Popen([carom, "preview", scene, "--port", "0", "--no-open", "--quiet"], stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(self, path: str) -> bytes:
        with self.opener.open(self.address + path) as response:
            return bytes(response.read())

    def state(self) -> Any:
        return json.loads(self.get("state"))

    def seconds_to_show(self, frame: int) -> float:
        scale = min(1, HEIGHT / self.state()["scene"]["height"])
        began = time.perf_counter()
        self.get(f"frame/{frame}?scale={scale}&quick=true")
        return time.perf_counter() - began

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def measure(carom: Path, scene: Path) -> list[str]:
    """The time to simulate; the median and the worst of 60 seeks; a change of looks at the last frame; the peak memory."""
    began = time.perf_counter()
    preview = Preview(carom, scene)
    try:
        preview.seconds_to_show(0)
        while (facts := preview.state()["scene"])["ready"] != facts["frames"]:
            time.sleep(0.02)
        simulated = time.perf_counter() - began
        # Long trails are drawn ahead meanwhile.
        time.sleep(2)
        seeks = [preview.seconds_to_show(frame) for frame in random.Random(1).sample(range(facts["frames"]), 60)]

        version = preview.state()["version"]
        began = time.perf_counter()
        scene.write_text(scene.read_text() + '\n[[text]]\ntext = "new"\n')
        while preview.state()["version"] == version:
            time.sleep(0.005)
        preview.seconds_to_show(facts["frames"] - 1)
        edit = time.perf_counter() - began
        milliseconds = f"{1000 * statistics.median(seeks):.0f} ms; {1000 * max(seeks):.0f} ms"
        return [f"{simulated:.1f} s", milliseconds, f"{edit:.2f} s", f"{preview.megabytes():.0f} MB"]
    finally:
        preview.process.kill()
