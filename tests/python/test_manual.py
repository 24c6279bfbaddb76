"""The commands and Rust programs of the manual, as they are written, each page in an empty folder.

A block is left out if its fence says `ignore`. Python is run by bindings/python/tests/test_examples.py and by
test_exports.py, and JavaScript by tests/web/module.test.js.
"""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
RUN_ELSEWHERE = {"python": ["python.md", "exports.md"], "js": ["exports.md"]}


def blocks(page):
    return re.findall(r"^```(\w*)( ignore)?\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def checkpoints(folder):
    return set(folder.glob("**/checkpoints/*.ckpt"))


def run_command(line, folder, program):
    """What would go on for long is stopped as its reader would stop it, once it has shown that it works."""
    path = f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "CROWNHEAD_HOME": str(folder / ".home"), "BROWSER": "true"}
    log, before = folder / ".log", checkpoints(folder)
    with log.open("w") as output:
        process = subprocess.Popen(
            ["bash", "-c", line],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    is_brief = re.search(r"--generations \d{1,2}\b", line)
    deadline, stopped = time.monotonic() + 300, False
    while process.poll() is None and not stopped:
        has_trained = not is_brief and len(checkpoints(folder) - before) >= 2
        stopped = has_trained or "http://" in log.read_text()
        assert time.monotonic() < deadline or process.kill(), line
        time.sleep(0.05)
    process.terminate()
    endings = [0, 128 + signal.SIGTERM, -signal.SIGTERM] if stopped else [0]
    assert process.wait() in endings, f"{line}: {log.read_text()}"
    assert "error:" not in log.read_text(), line


def run_rust(body, folder, program):
    built = Path(program).parent
    source = folder / "example.rs"
    source.write_text(f"fn main() -> Result<(), Box<dyn std::error::Error>> {{\n{body}Ok(())\n}}")
    library = ["--extern", f"crownhead={built}/libcrownhead.rlib", "-L", f"dependency={built}/deps"]
    subprocess.run(["rustc", "--edition=2024", "--allow=unused", source, *library], cwd=folder, check=True)
    subprocess.run([folder / "example"], cwd=folder, check=True)


@pytest.mark.parametrize("name", PAGES)
def test_every_command_and_program_works(name, program, tmp_path):
    for language, ignored, body in blocks(PAGES[name]):
        assert name in RUN_ELSEWHERE.get(language, [name]), f"no test runs the {language} of {name}"
        if language == "rust" and not ignored:
            run_rust(body, tmp_path, program)
        elif language == "sh" and not ignored:
            for line in body.replace("\\\n", "").replace("cargo run --release --", "crownhead").splitlines():
                # CI itself builds the program and runs the tests.
                if not line.startswith(("cargo test", "cargo install")):
                    run_command(line, tmp_path, program)


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in [ROOT / "CHANGELOG.md", *PAGES.values()]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            path = page.parent / target if target else page
            if not path.exists() or (anchor and anchor not in anchors(path)):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert not broken


def test_every_page_that_the_code_names_exists():
    named = subprocess.check_output(["git", "grep", "-ohE", r"docs/[a-z-]+\.md"], cwd=ROOT, text=True)
    assert named
    assert {page for page in named.split() if not (ROOT / page).exists()} == set()
