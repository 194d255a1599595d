"""The examples that queue, wait and report, and the TypeScript client from its own package."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import pytest
from conftest import BINARY, ROOT, Serve, Server

KEY = "a-key-that-is-long-enough-for-the-server"


@pytest.fixture
def server(serve: Serve) -> Server:
    return serve(key=KEY)


@pytest.fixture(scope="module")
def project(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A project outside the checkout that has installed the packed client, and compiles."""
    npm, folder = program("npm"), tmp_path_factory.mktemp("project")
    client = ROOT / "clients/typescript"
    if not (client / "node_modules").exists():
        run([npm, "ci", "--ignore-scripts"], client)
    run([npm, "pack", "--pack-destination", folder], client)
    (folder / "package.json").write_text("{}")
    run([npm, "install", "--no-audit", *folder.glob("*.tgz"), "@types/node@20"], folder)
    for source in [ROOT / "examples/duel.mts", Path(__file__).with_name("client.test.mts")]:
        shutil.copy(source, folder)
    strictly = ["--strict", "--module", "nodenext", "--target", "es2022"]
    run([client / "node_modules/.bin/tsc", *strictly, *folder.glob("*.mts")], folder)
    return folder


def test_python(server: Server) -> None:
    check_duel(run([sys.executable, "examples/duel.py"], ROOT, server), server)


def test_typescript(server: Server, project: Path) -> None:
    check_duel(run(["node", "duel.mjs"], project, server), server)


def test_csharp(server: Server) -> None:
    command = [program("dotnet"), "run", "--disable-build-servers", "examples/duel.cs"]
    check_duel(run(command, ROOT, server), server)


def test_the_typescript_client(server: Server, project: Path) -> None:
    assert "# pass 5" in run(["node", "--test-reporter=tap", "client.test.mjs"], project, server)


def check_duel(printed: str, server: Server) -> None:
    shown = dict(re.findall(r"^(\w+): 1500 -> (\d+)$", printed, re.MULTILINE))
    board = server.call("GET", "/v1/ladders/duel/leaderboard?order=rating")["players"]
    assert shown == {player["id"]: f"{player['rating']:.0f}" for player in board}
    assert int(shown["ana"]) > 1500 > int(shown["bo"])


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        assert "EVENMATCH_NO_SKIP" not in os.environ, f"this test needs {name}"
        pytest.skip(f"needs {name}")
    return found


def run(command: Sequence[str | Path], folder: Path, server: Server | None = None) -> str:
    variables = os.environ | {"EVENMATCH_BIN": str(BINARY), "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
    if server:
        variables |= {"EVENMATCH_URL": server.url, "EVENMATCH_API_KEY": KEY}
    done = subprocess.run(
        command, cwd=folder, env=variables, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
