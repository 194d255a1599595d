"""The C# client, built as C# 9 for .NET Standard 2.1. Its stories are in csharp/Program.cs."""

import re
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, Serve
from programs import CONFIG, KEY, program, run, variables_for

PACKAGE = ROOT / "clients/csharp"


@pytest.fixture(scope="module")
def stories(tmp_path_factory: pytest.TempPathFactory) -> list[str]:
    """The command that runs a story."""
    dotnet, folder = program("dotnet"), tmp_path_factory.mktemp("csharp")
    build = [dotnet, "build", "--disable-build-servers", f"--artifacts-path={folder}"]
    run(build, Path(__file__).with_name("csharp"))
    return [dotnet, str(folder / "bin/Tests/debug/Tests.dll")]


def test_a_party_gets_its_match_across_restarts(stories: list[str], serve: Serve) -> None:
    server, requests = serve(CONFIG, KEY), []
    with subprocess.Popen(
        [*stories, "restart"],
        env=variables_for(server),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as game:
        assert game.stdout is not None
        for request in game.stdout:
            requests.append(request)
            if "token" in request:
                server.call("POST", "/v1/tokens/rotate")
            server.stop()
            print(file=game.stdin, flush=True)
            server.start()
    assert game.returncode == 0
    assert len(requests) == 2
    matches = server.call("GET", "/v1/matches")["matches"]
    assert [match["status"] for match in matches] == ["finished"]


@pytest.mark.parametrize("story", ["lost-answers", "refusals", "json"])
def test_story(story: str, stories: list[str], serve: Serve) -> None:
    run([*stories, story], ROOT, serve(CONFIG, KEY))


def test_each_file_of_the_package_has_its_own_guid() -> None:
    """Unity ignores a file with no .meta in a package that came from git."""
    files = [*PACKAGE.glob("*"), *PACKAGE.glob("Runtime/*")]
    metas = [Path(f"{file}.meta") for file in files if not file.name.endswith((".meta", "~"))]
    guids = {re.findall(r"guid: (\w{32})\n", meta.read_text())[0] for meta in metas}
    assert len(guids) == len(metas) > 0
