import json
from typing import NamedTuple

import pytest
from hypothesis import settings

from pddlkit.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def call(*words):
        status = run([str(word) for word in words])
        return Result(status, *capsys.readouterr())

    return call


@pytest.fixture(autouse=True)
def no_configured_model(monkeypatch):
    for name in ("PDDLKIT_MODEL", "PDDLKIT_BASE_URL", "PDDLKIT_API_KEY"):
        monkeypatch.delenv(name, raising=False)
