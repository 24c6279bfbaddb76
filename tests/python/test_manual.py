"""The commands of the README and the walk-throughs, as they are written, each page in an empty folder."""

import os
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [
    "README.md",
    "docs/first-run.md",
    "docs/long-run.md",
    "docs/sharing.md",
    "docs/runs.md",
    "docs/ratings.md",
    "docs/population.md",
    "docs/rules.md",
]


def commands(page):
    """Each command's arguments. CI itself builds the program and runs `cargo test`."""
    for block in re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        for line in block.splitlines():
            program, *arguments = shlex.split(
                line.replace("cargo run --release --", "crownhead"), comments=True
            )
            if program == "crownhead":
                yield arguments
            else:
                assert (program, arguments[0]) in [("cargo", "test"), ("cargo", "install")], line


def checkpoints(folder):
    return set(folder.glob("**/checkpoints/*.ckpt"))


@pytest.mark.parametrize("page", PAGES)
def test_every_command_works(page, program, tmp_path):
    environment = {**os.environ, "CROWNHEAD_HOME": str(tmp_path / ".home"), "BROWSER": "true"}
    log = tmp_path / ".log"
    assert list(commands(page))
    for arguments in commands(page):
        before = checkpoints(tmp_path)
        with log.open("w") as output:
            process = subprocess.Popen(
                [program, *arguments],
                cwd=tmp_path,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        # What would go on for long is stopped as its reader would stop it, once it has shown that it works.
        deadline, stopped = time.monotonic() + 300, False
        while process.poll() is None and not stopped:
            stopped = len(checkpoints(tmp_path) - before) >= 3 or "http://" in log.read_text()
            assert time.monotonic() < deadline or process.kill(), arguments
            time.sleep(0.05)
        process.terminate()
        endings = [0, 128 + signal.SIGTERM, -signal.SIGTERM] if stopped else [0]
        assert process.wait() in endings, f"{arguments}: {log.read_text()}"
        assert "error" not in log.read_text(), arguments


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists() and (not anchor or anchor in anchors(path)), (
                f"{page.name}: {target}#{anchor}"
            )
