import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from gramarye.cli.app import application
from gramarye.cli.exits import UNEXPECTED

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli():
    def run(*arguments, stdin=None):
        runner = CliRunner(env={"GRAMARYE_TRACEBACK": "1"})
        words = list(map(str, arguments))
        app = application(words[0] if words else None)
        result = runner.invoke(app, words, stdin, catch_exceptions=False)
        assert result.exit_code != UNEXPECTED, result.stderr
        return Outcome(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture
def file(tmp_path):
    def write(content, name="corpus.txt"):
        text = content if isinstance(content, str | bytes) else "\n".join(content)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write
