"""Every command of the app, with its files and the example in its help.

Run as a module, it runs the examples in the current folder and prints what each one gave as JSON.
"""

import inspect
import json
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from typer.main import get_command
from typer.testing import CliRunner

from gramarye.cli.app import application
from gramarye.cli.command import declared_outputs
from tests.samples import EXAMPLES

#: For a command that asks questions.
ANSWERS = "n\n" * 50


@dataclass
class Command:
    words: list[str]
    parser: object
    function: object

    @property
    def name(self):
        return " ".join(self.words)

    @property
    def _pipeline(self):
        echo, _, example = self.parser.help.split("Example: ")[1].rpartition(" | ")
        return shlex.split(echo), shlex.split(example)

    @property
    def example(self):
        """The arguments of the example, after ``gramarye``."""
        return self._pipeline[1][1:]

    @property
    def stdin(self):
        echo = self._pipeline[0]
        return echo[1] if echo else ANSWERS

    @property
    def outputs(self):
        return declared_outputs(inspect.signature(self.function).parameters.values())

    @property
    def inputs(self):
        parameters = inspect.signature(self.function).parameters.values()
        return [
            p.name for p in parameters if _has_path(p.annotation) and p.name not in self.outputs
        ]

    def given(self, name):
        """The first path that the example has for a parameter, or None."""
        arguments = self.example[len(self.words) :]
        value = self.parser.make_context(self.name, arguments).params[name]
        value = value[0] if isinstance(value, list | tuple) else value
        return str(value) if str(value) in self.example else None

    def example_with(self, **values):
        """The example, with other values for some parameters."""
        arguments = self.example
        for name, value in values.items():
            (parameter,) = (each for each in self.parser.params if each.name == name)
            if parameter.param_type_name == "option":
                arguments += [parameter.opts[0], str(value)]
            elif old := self.given(name):
                arguments[arguments.index(old)] = str(value)
            else:
                arguments.append(str(value))
        return arguments


def _has_path(annotation):
    return annotation is Path or any(map(_has_path, get_args(annotation)))


def _commands(typer, group, words):
    for info in typer.registered_commands:
        yield Command([*words, info.name], group.commands[info.name], info.callback)
    for info in typer.registered_groups:
        yield from _commands(info.typer_instance, group.commands[info.name], [*words, info.name])


#: In the order of the help, in which an example may use what an earlier one wrote.
app = application()
COMMANDS = list(_commands(app, get_command(app), []))


def prepare(folder):
    """Put into a folder the files that the examples start from."""
    shutil.copytree(EXAMPLES, folder / "examples")
    shutil.copytree(EXAMPLES / "harbour", folder, dirs_exist_ok=True)
    shutil.copy(folder / "test.mrg", folder / "parsed.mrg")


def _stamps():
    return {str(path): path.stat().st_mtime_ns for path in Path().rglob("*") if path.is_file()}


def main():
    """The arguments are further command lines to run after the examples."""
    runs = [(command.name, command.example, command.stdin) for command in COMMANDS]
    runs += [(line, shlex.split(line), ANSWERS) for line in sys.argv[1:]]
    results = {}
    for name, arguments, stdin in runs:
        before = _stamps()
        result = CliRunner().invoke(app, arguments, stdin, catch_exceptions=False)
        written = sorted(path for path, stamp in _stamps().items() if before.get(path) != stamp)
        results[name] = dict(
            code=result.exit_code, out=result.stdout, err=result.stderr, written=written
        )
    print(json.dumps(results))


if __name__ == "__main__":
    main()
