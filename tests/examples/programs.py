"""Running the programs that call a test's server."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import pytest
from conftest import BINARY, Server

KEY = "a-key-that-is-long-enough-for-the-server"
CONFIG = Path(__file__).with_name("evenmatch.toml").read_text(encoding="utf-8")


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        assert "EVENMATCH_NO_SKIP" not in os.environ, f"this test needs {name}"
        pytest.skip(f"needs {name}")
    return found


def variables_for(server: Server | None) -> dict[str, str]:
    variables = os.environ | {"EVENMATCH_BIN": str(BINARY), "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
    return variables | ({"EVENMATCH_URL": server.url, "EVENMATCH_API_KEY": KEY} if server else {})


def run(command: Sequence[str | Path], folder: Path, server: Server | None = None) -> str:
    variables = variables_for(server)
    done = subprocess.run(
        command, cwd=folder, env=variables, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
