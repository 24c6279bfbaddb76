"""The examples, the notebook and the manual's code, as they are written but with little time."""

import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples/python"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("evolve_with_cma", ["run", "0.1"]),
        ("evolve_with_deap", ["3"]),
        ("evolve_with_neat", ["2"]),
        ("learn_with_jax", ["1"]),
    ],
)
def test_an_example_runs(name, arguments):
    example = EXAMPLES / f"{name}.py"
    ended = subprocess.run(
        [sys.executable, example, *arguments], stdout=subprocess.PIPE, text=True, check=True
    )
    assert "Against material: Won" in ended.stdout


def test_the_notebook_runs(monkeypatch, tmp_path):
    monkeypatch.setenv("GENERATIONS", "2")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    notebook = nbclient.execute(nbformat.read(EXAMPLES / "tour.ipynb", 4))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("page", ["python.md", "exports.md"])
def test_the_manuals_code_runs(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    if page == "exports.md":
        blocks = [block for block in blocks if "import crownhead" in block]
    assert blocks
    exec(re.sub(r"generations=\d+", "generations=1", "".join(blocks)), {})  # noqa: S102
