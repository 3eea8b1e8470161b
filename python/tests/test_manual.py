"""The examples of the README and of the manual run as they are written."""

import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCKS = [block for page in ("README.md", "docs/python.md") for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)]


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_an_example_runs(block):
    # These are large, so only `.ci/full` installs them.
    for package in "torch", "dask":
        if re.search(f"(import|from) {package}", block) and not importlib.util.find_spec(package):
            pytest.skip(f"{package} is not installed")
    Path("example.py").write_text(block, "utf-8")
    subprocess.run([sys.executable, "-W", "error:::__main__", "example.py"], check=True, timeout=300)


def test_the_notebook_runs_and_plays_its_scene():
    notebook = nbformat.read(ROOT / "python/examples/bounces.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("data:image/gif;base64,R0lGOD" in data.get("text/html", "") for data in shown)
