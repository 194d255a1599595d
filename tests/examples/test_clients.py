"""The examples that queue, wait and report, and the TypeScript client from its own package."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from conftest import ROOT, Serve, Server, Visit
from programs import CONFIG, KEY, program, run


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
    for source in [ROOT / "examples/duel.mts", *Path(__file__).parent.glob("*.test.mts")]:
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


def test_the_typescript_client_as_a_player(serve: Serve, project: Path) -> None:
    command = ["node", "--test-reporter=tap", "player.test.mjs"]
    assert "# pass 3" in run(command, project, serve(CONFIG, KEY))


def test_the_typescript_client_in_a_page_of_another_origin(
    serve: Serve, visit: Visit, project: Path, tmp_path: Path
) -> None:
    bundle = ["evenmatch", "--bundle", "--format=esm", f"--outfile={tmp_path}/evenmatch.js"]
    run([ROOT / "clients/typescript/node_modules/.bin/esbuild", *bundle], project)
    (tmp_path / "index.html").write_text("<!doctype html>")
    origin = serve(site=tmp_path).url
    server = serve(f'[server]\nallowed_origins = ["{origin}"]\n{CONFIG}', KEY)
    play = """async (baseUrl) => {
      const { guest, logIn } = await import("./evenmatch.js");
      const proofs = [guest(), guest(sessionStorage)];
      const [ana, bo] = await Promise.all(proofs.map((proof) => logIn({ baseUrl }, proof)));
      const [match] = await Promise.all([ana.findMatch("duel"), bo.findMatch("duel")]);
      await bo.reportWinner(match, ana.id);
      const again = await logIn({ baseUrl }, guest());
      return again.standing("duel");
    }"""
    assert visit(origin).evaluate(play, server.url)["wins"] == 1


def check_duel(printed: str, server: Server) -> None:
    shown = dict(re.findall(r"^(\w+): 1500 -> (\d+)$", printed, re.MULTILINE))
    board = server.call("GET", "/v1/ladders/duel/leaderboard?order=rating")["players"]
    assert shown == {player["id"]: f"{player['rating']:.0f}" for player in board}
    assert int(shown["ana"]) > 1500 > int(shown["bo"])
