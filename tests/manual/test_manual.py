"""The manual's commands run as they are written, and its links lead somewhere."""

import os
import re
import signal
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from conftest import BINARY, ROOT

READMES = ["README.md", "README.ko.md"]
PAGES = [*READMES, *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


def commands(page: str) -> list[str]:
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run(script: str, folder: Path) -> str:
    variables = os.environ | {"PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
    tidily = "trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT\n"
    shell = ["bash", "-euo", "pipefail", "-c", tidily + script]
    done = subprocess.run(
        shell, check=False, cwd=folder, env=variables, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_both_readmes_run_test_and_install_alike() -> None:
    english, korean = (commands(readme)[:3] for readme in READMES)
    assert english == korean
    assert f"\n{english[1]}" in (ROOT / ".ci/run").read_text()


def test_the_run_command_serves_the_console_until_ctrl_c() -> None:
    command = commands("README.md")[0].split()
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as demo:
        try:
            assert demo.stdout is not None
            found = (re.search(r"http://\S+/console", line) for line in demo.stdout)
            with build_opener(ProxyHandler({})).open(next(filter(None, found))[0]) as page:
                assert "<h1" in page.read().decode()
        finally:
            demo.send_signal(signal.SIGINT)
            demo.communicate()
    assert demo.returncode == 0


def test_the_install_command(tmp_path: Path) -> None:
    # With `--debug` it reuses the build that the other tests run.
    run(f"CARGO_INSTALL_ROOT={tmp_path} {commands('README.md')[2].strip()} --debug", ROOT)
    assert run("bin/evenmatch --version", tmp_path).startswith("evenmatch ")


@pytest.mark.parametrize("readme", READMES)
def test_each_job_in_the_readme(readme: str, tmp_path: Path) -> None:
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    printed = run("".join(commands(readme)[3:]), tmp_path)
    assert all(sign in printed for sign in ["달빛토끼", "bot-01", "All 4 matches"]), printed
    assert (tmp_path / "simulation.html").exists()


def test_the_tutorial(tmp_path: Path) -> None:
    # The unoptimised build would simulate the tutorial's whole population for many minutes.
    script = "".join(commands("docs/tutorial.md")).replace("--players 10000", "--players 500")
    printed = run(script, tmp_path)
    # Curl succeeds whatever the server answers, and jq prints a missing field as null.
    assert '"detail"' not in printed
    assert printed.count("waiting\n") == 10
    assert '"ana top"' in printed and '"games": 1' in printed
    assert re.search(r"ana .*(Gold|Platinum|Diamond|Master)", printed), printed
    assert "Wait p90" in printed and "Queue: ranked" in printed
    assert re.search(r'"version": ?2', printed), printed


@pytest.mark.parametrize("page", PAGES)
def test_every_link_within_the_project_leads_somewhere(page: str) -> None:
    text = (ROOT / page).read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", name).lower().replace(" ", "-") for name in headings]
            assert anchor in anchors, f"{file}#{anchor}"
