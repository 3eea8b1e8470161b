"""The tests run against the installed package, and its `carom` program."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """Runs `carom`, and gives what it has printed."""

    def run(*words, code=0):
        done = subprocess.run([Path(sys.executable).with_name("carom"), *map(str, words)], capture_output=True, text=True, check=False)
        assert done.returncode == code, done.stderr
        return done.stdout if code == 0 else done.stderr

    return run


@pytest.fixture
def example():
    return lambda name: ROOT / "scenes" / f"{name}.toml"
