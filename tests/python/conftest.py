import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).absolute() / "debug"


@pytest.fixture
def program():
    return str(TARGET / "crownhead")


@pytest.fixture
def crownhead(program, tmp_path):
    def run(*arguments):
        command = [program, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run
