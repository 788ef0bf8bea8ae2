import io
import tarfile
from http.server import BaseHTTPRequestHandler

import pytest
from support import serving

from pddlkit.gym import Benchmark


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("pddlkit.gym.catalog.user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


def archive(*extra):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        tar.add(Benchmark().root, "repo/nl_pddlgym")
        for name, link in extra:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = (tarfile.SYMTYPE if link else tarfile.REGTYPE), link
            tar.addfile(member)
    return data.getvalue()


def fetch(cli, body, status=200, missing=0):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body) + missing))
            self.end_headers()
            self.wfile.write(body)

    with serving(Handler) as url:
        return cli("gym", "fetch", "--url", url, "--json")


def test_fetched_tasks_can_be_used(cli, cache):
    assert "gym fetch" in cli("gym", "list", "--data", "nl-pddlgym").err
    result = fetch(
        cli, archive(("repo/setup.py", ""), ("repo/nl_pddlgym/pddl/copy.pddl", "courier.pddl"))
    )
    assert (result.json["tasks"], result.json["pinned"]) == (4, False)
    assert "Courier_0" in cli("gym", "list", "--data", "nl-pddlgym").out
    assert not any(path.is_symlink() or path.name == "setup.py" for path in cache.rglob("*"))
    assert fetch(cli, b"", status=500).status == 0  # nothing is downloaded twice


@pytest.mark.parametrize(
    "reply",
    [
        (archive(("repo/nl_pddlgym/pddl/../../../../escaped", "")),),
        (archive(("repo/nl_pddlgym/pddl/link", "../../../outside")),),
        (b"<html>a login page</html>",),
        (archive()[:500],),
        (archive(), 200, 10),
        (b"", 404),
    ],
    ids=["path outside", "link outside", "no archive", "truncated", "connection lost", "not found"],
)
def test_bad_download_leaves_nothing(cli, cache, reply):
    assert fetch(cli, *reply).status == 4
    assert list(cache.parent.rglob("*")) == [cache]


def test_offline(cli):
    with serving(BaseHTTPRequestHandler) as url:
        pass
    assert "offline" in cli("gym", "fetch", "--url", url).err
