"""A real server and a real browser, for the tests of every page.

EVENMATCH_BIN names the binary. Chromium is the one on the PATH.
"""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import Browser, ConsoleMessage, Page, expect, sync_playwright

ROOT = Path(__file__).parents[1]
BINARY = Path(os.environ.get("EVENMATCH_BIN", ROOT / "target/debug/evenmatch")).resolve()
PHONE, DESKTOP = 360, 1280
PATIENCE_SECONDS = 30

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@dataclass
class Server:
    """A running `evenmatch serve`. Its folder holds its config, database and log."""

    url: str
    key: str | None
    folder: Path
    options: list[str]
    process: "subprocess.Popen[bytes]" = field(init=False)

    def start(self) -> None:
        """Returns once it listens. After a `stop`, it comes back at the same address."""
        command = [
            str(BINARY),
            "serve",
            "--listen",
            self.url.removeprefix("http://"),
            *self.options,
        ]
        variables = {k: v for k, v in os.environ.items() if not k.startswith("EVENMATCH_")}
        variables |= {"EVENMATCH_API_KEY": self.key} if self.key else {}
        with (self.folder / "log").open("wb") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, env=variables, stderr=log)
        self.url = f"http://{address_of(self)}"

    def call(self, method: str, path: str, body: object = None) -> Any:
        """The JSON that the API answers. A refusal raises `HTTPError`."""
        data = None if body is None else json.dumps(body).encode()
        request = Request(
            self.url + path, data, {"content-type": "application/json"}, method=method
        )
        if self.key:
            request.add_header("authorization", f"Bearer {self.key}")
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS) as response:
            return json.loads(response.read() or "null")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


Serve = Callable[..., Server]
Visit = Callable[..., Page]


@pytest.fixture
def serve(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Serve]:
    """Starts servers on free ports, and stops them after the test."""

    def start(
        config: str | None = None, key: str | None = None, site: Path | None = None
    ) -> Server:
        folder = tmp_path_factory.mktemp("server")
        options = ["--site", str(site)] if site else []
        if config is not None:
            (folder / "evenmatch.toml").write_text(config, encoding="utf-8")
            options += ["--config", "evenmatch.toml"]
        server = Server("http://127.0.0.1:0", key, folder, options)
        running.callback(server.stop)
        server.start()
        return server

    with ExitStack() as running:
        yield start


def address_of(server: Server) -> str:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        log = (server.folder / "log").read_text(encoding="utf-8")
        for line in log.split("\n")[:-1]:
            if '"address"' in line:
                return str(json.loads(line)["address"])
        assert server.process.poll() is None, f"the server ended:\n{log}"
        assert time.monotonic() < deadline, f"the server does not listen:\n{log}"
        time.sleep(0.02)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser: Browser) -> Iterator[Visit]:
    """Opens pages, each as a new visitor. A script's error or a blocked resource fails the test."""
    faults: list[str] = []

    def note(message: ConsoleMessage) -> None:
        # The browser also logs each refused request, which a test may well mean to cause.
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def open_page(url: str, language: str = "en", width: int = DESKTOP, dark: bool = False) -> Page:
        context = browser.new_context(
            locale=language,
            viewport={"width": width, "height": 780},
            has_touch=width <= PHONE,
            is_mobile=width <= PHONE,
            color_scheme="dark" if dark else "light",
            permissions=["clipboard-read", "clipboard-write"],
        )
        opened.callback(context.close)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note)
        page.goto(url)
        return page

    with ExitStack() as opened:
        yield open_page
    assert faults == []


def overflows(page: Page) -> bool:
    """Whether the page scrolls sideways."""
    assert page.viewport_size is not None
    return bool(page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"])
