"""Schemathesis on /openapi.json: no server error, and no answer that breaks the schema.

EVENMATCH_API_SEED and EVENMATCH_API_EXAMPLES pick another run, or a longer one.
"""

import base64
import os
import subprocess
import sys
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from conftest import Serve

HERE = Path(__file__).parent
KEY = "a-key-that-is-long-enough-for-the-server"
SEED = os.environ.get("EVENMATCH_API_SEED", "1")
EXAMPLES = os.environ.get("EVENMATCH_API_EXAMPLES", "10")
#: Schemathesis skips the first. The others need another kind of allocator, a smurf and an issuer.
NEVER_STAGED = {
    "GET /openapi.json",
    "POST /v1/claims",
    "POST /v1/ladders/{ladder}/flags/{flag}/review",
    "POST /v1/players/{id}/links",
}


class Refuser(BaseHTTPRequestHandler):
    """Answers 501 to everything, quietly."""

    def log_message(self, *_: object, **__: object) -> None:
        pass


@pytest.fixture
def inbox() -> Iterator[str]:
    """A webhook's address that refuses everything, so that there are failures to list."""
    with HTTPServer(("127.0.0.1", 0), Refuser) as listener:
        Thread(target=listener.serve_forever).start()
        yield f"http://127.0.0.1:{listener.server_port}"
        listener.shutdown()


def test_every_answer_keeps_to_the_document(
    serve: Serve, inbox: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("INBOX_SECRET", "whsec_" + base64.b64encode(os.urandom(32)).decode())
    server = serve((HERE / "evenmatch.toml").read_text().replace("INBOX_URL", inbox), KEY)
    program = [sys.executable, "-m", "schemathesis.cli", f"--config-file={HERE}/schemathesis.toml"]
    run = ["run", f"{server.url}/openapi.json", f"--seed={SEED}", f"--max-examples={EXAMPLES}"]
    stage = {"STAGE_URL": server.url, "STAGE_KEY": KEY, "STAGE_SEED": SEED}
    # The seed does not decide the order of a set of strings.
    stage["PYTHONHASHSEED"] = "0"
    hooks = {"SCHEMATHESIS_HOOKS": "stage", "PYTHONPATH": str(HERE)}
    done = subprocess.run(program + run, cwd=tmp_path, env=os.environ | stage | hooks, check=False)

    log = (server.folder / "log").read_text(encoding="utf-8").splitlines()
    assert [line for line in log if '"ERROR"' in line or "panicked" in line][:20] == []
    assert done.returncode == 0
    # A route that only ever refused would not have had its answers checked.
    paths = server.call("GET", "/openapi.json")["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert routes - NEVER_STAGED - set((tmp_path / "succeeded").read_text().splitlines()) == set()
