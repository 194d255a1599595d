"""The files of `release/build` do the main job outside the checkout, with no Rust on the path."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT

DIST = ROOT / "dist"
NO_RUST = os.environ | {"PATH": "/usr/bin:/bin"}


@pytest.fixture(autouse=True)
def built() -> None:
    if not DIST.exists():
        assert "EVENMATCH_NO_SKIP" not in os.environ, "this test needs release/build to have run"
        pytest.skip("needs release/build to have run")


def only(pattern: str) -> Path:
    [found] = DIST.glob(pattern)
    return found


def assert_runs_the_whole_loop(command: Path, folder: Path) -> None:
    assert shutil.which("cargo", path=NO_RUST["PATH"]) is None
    for name in ["from_history.py", "history.csv"]:
        shutil.copy(ROOT / "examples" / name, folder)
    printed = subprocess.check_output(
        [sys.executable, "from_history.py", "history.csv"],
        cwd=folder,
        env=NO_RUST | {"EVENMATCH_BIN": str(command)},
        encoding="utf-8",
    )
    assert "All 4 matches" in printed


def test_the_archive(tmp_path: Path) -> None:
    with tarfile.open(only("evenmatch-*.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    [folder] = tmp_path.iterdir()
    assert "simulate" in (folder / "completions/evenmatch.bash").read_text()
    assert_runs_the_whole_loop(folder / "evenmatch", tmp_path)


def test_the_wheel_as_a_tool(tmp_path: Path) -> None:
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    install = ["-m", "uv", "tool", "install", "--offline", "--python", sys.executable]
    subprocess.check_call([sys.executable, *install, only("evenmatch-*.whl")], env=NO_RUST | places)
    assert_runs_the_whole_loop(tmp_path / "bin/evenmatch", tmp_path)


def test_every_file_has_its_licences_and_readme() -> None:
    files = [file for file in DIST.iterdir() if not file.name.startswith(".")]
    assert len(files) == 5, files
    for file in files:
        if file.suffix == ".whl":
            with zipfile.ZipFile(file) as wheel:
                names = wheel.namelist()
                [metadata] = [name for name in names if name.endswith("/METADATA")]
                assert b"\n# " in wheel.read(metadata), file
        else:
            with tarfile.open(file) as archive:
                names = archive.getnames()
            assert any(name.endswith("/README.md") for name in names), file
        for licence in ["LICENSE-MIT", "LICENSE-APACHE"]:
            assert any(licence in name for name in names), (file, licence)
