"""What holds of every command. A new one is covered as soon as the app has it."""

import json
import os
import subprocess
import sys
from fnmatch import fnmatch
from itertools import permutations, product
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gramarye.cli import exits
from tests.cli.walk import COMMANDS, app, prepare
from tests.samples import EXAMPLES

ENVIRONMENT = os.environ | {"PYTHONPATH": str(EXAMPLES.parent)}
FAST_CLOCKS = """
import time
for name in "monotonic", "perf_counter", "process_time", "thread_time", "time":
    for clock in name, name + "_ns":
        real = getattr(time, clock)
        setattr(time, clock, lambda real=real, start=real(): start + 100 * (real() - start))
"""
#: Run after the examples under both clocks: work that is long enough for a clock to cut it short.
LONGER_RUNS = [
    "learn examples/paper.txt",
    "explain examples/paper.txt",
    "learn examples/paper.txt --best",
    "learn examples/small.txt --k 2",
    "learn examples/paper.typed --best",
    "teach examples/paper.cg --max-length 5",
    "experiment examples/paper.cg --seeds 1 --points 3 --patience 0.1 --jobs 1 -o curves",
]
#: The files in which durations are reported.
TIMED_FILES = ["curves/curves.*", "curves/runs/*", "tables/runs/*"]


def each(commands):
    return pytest.mark.parametrize("command", commands, ids=lambda command: command.name)


every_command = each(COMMANDS)
every_writer = each([command for command in COMMANDS if command.outputs])


def run_examples(folder, before=""):
    prepare(folder)
    script = f"{before}\nfrom tests.cli.walk import main; main()"
    command = [sys.executable, "-c", script, *LONGER_RUNS]
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder, json.loads(done.stdout)


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    return run_examples(tmp_path_factory.mktemp("examples"))


@pytest.fixture(scope="module")
def hurried(tmp_path_factory):
    return run_examples(tmp_path_factory.mktemp("hurried"), FAST_CLOCKS)


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def targets(writes, name):
    """A file of each kind that would be written for an output of this name."""
    if writes.holding:
        return [Path(name, pattern.replace("*", "1")) for pattern in writes.holding]
    return [Path(name), *(Path(name + ending) for ending in writes.beside)]


def precious(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("precious")
    return path


def assert_refused(result):
    assert result.code == 2 and "choose another place for the output" in result.err, result.err


@every_command
def test_the_example_runs_and_writes_only_what_is_declared(command, examples):
    result = examples[1][command.name]
    assert result["code"] == (1 if command.name == "compare" else 0), result["err"]
    allowed = []
    for parameter, writes in command.outputs.items():
        if name := command.given(parameter):
            allowed += [name, *(f"{name}/{pattern}" for pattern in writes.holding)]
    assert [path for path in result["written"] if not any(fnmatch(path, a) for a in allowed)] == []
    assert "output" not in command.inputs


@every_writer
@pytest.mark.parametrize("link", [None, os.symlink, os.link], ids=["name", "symlink", "hard link"])
def test_an_output_that_is_an_input_is_refused(cli, empty, command, link):
    for number, (source, output) in enumerate(product(command.inputs, command.outputs)):
        for kind in range(len(targets(command.outputs[output], "any"))):
            name = f"out-{number}-{kind}"
            given = target = precious(targets(command.outputs[output], name)[kind])
            if link:
                link(target, given := Path(f"link-{name}"))
            assert_refused(cli(*command.example_with(**{source: given, output: name})))
            assert target.read_text() == "precious"


@every_writer
def test_an_output_in_an_input_folder_is_refused(cli, empty, command):
    inside, linked = precious(Path("bank/a.mrg")), precious(Path("outside.mrg"))
    Path("bank/b.mrg").symlink_to(linked.absolute())
    for source, output in product(command.inputs, command.outputs):
        names = (
            ["bank", "bank/new"]
            if command.outputs[output].holding
            else [inside, linked, "bank/new"]
        )
        for name in names:
            assert_refused(cli(*command.example_with(**{source: "bank", output: name})))
    assert sorted(os.listdir("bank")) == ["a.mrg", "b.mrg"]


@each([command for command in COMMANDS if len(command.outputs) > 1])
def test_an_output_that_is_another_is_refused(cli, empty, command):
    for one, other in permutations(command.outputs, 2):
        for target in targets(command.outputs[one], "out"):
            if len(target.parts) <= 2:  # Deeper, it is refused since its folder does not exist.
                assert_refused(cli(*command.example_with(**{one: "out", other: target.absolute()})))
    assert os.listdir() == []


@every_writer
def test_an_output_that_is_standard_input_is_refused(empty, command):
    output, writes = next(iter(command.outputs.items()))
    target = precious(targets(writes, "out")[0])
    arguments = command.example_with(**{command.inputs[-1]: "-", output: "out"})
    with target.open() as stdin:
        program = [sys.executable, "-m", "gramarye", *arguments]
        done = subprocess.run(program, stdin=stdin, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 2 and "it is the input <stdin>" in done.stderr
    assert target.read_text() == "precious"


@every_command
def test_no_time_means_no_answer_and_no_file(cli, command, empty):
    result = cli(*command.example, "--timeout", 0, stdin=command.stdin)
    assert result.code == 3 and "the time limit" in result.err
    assert os.listdir() == []


@every_command
def test_a_stalled_input_does_not_outlast_the_timeout(cli, command, empty, monkeypatch):
    monkeypatch.setattr(exits, "_GRACE_SECONDS", 0.1)
    prepare(Path())
    os.mkfifo("stalled")
    stalled = {name: "stalled" for name in command.inputs if command.given(name)}
    result = cli(*command.example_with(**stalled), "--timeout", 0.05, stdin=command.stdin)
    assert result.code == 3 and "the time limit" in result.err


def fail_unexpectedly(**arguments):
    raise KeyError("two\nlines")


def run_out_of_memory(**arguments):
    raise MemoryError


@every_command
@pytest.mark.parametrize(("body", "code"), [(fail_unexpectedly, 70), (run_out_of_memory, 3)])
def test_an_exception_is_one_line_and_never_exit_1(command, empty, monkeypatch, body, code):
    monkeypatch.setattr(command.function.__wrapped__, "__code__", body.__code__)
    result = CliRunner(env={"GRAMARYE_TRACEBACK": None}).invoke(app, command.example)
    assert (result.exit_code, result.stderr.count("\n")) == (code, 1)


@pytest.mark.parametrize("name", [command.name for command in COMMANDS] + LONGER_RUNS)
def test_a_clock_100_times_too_fast_changes_nothing(name, examples, hurried):
    def outcome(folder, results):
        result = results[name]
        untimed = [p for p in result["written"] if not any(fnmatch(p, t) for t in TIMED_FILES)]
        return result, {path: (folder / path).read_bytes() for path in untimed}

    assert outcome(*hurried) == outcome(*examples)
