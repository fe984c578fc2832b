"""The settings of a comparison of trees, and EVALB's parameter files (Sekine and Collins 1997)."""

import re
import warnings
from dataclasses import dataclass

from gramarye.base.errors import InputError, Note, quoted
from gramarye.base.files import PathLike, clean_text, read_text, source_name
from gramarye.treebank.trees import TRACE, Bracket, Tree

PUNCTUATION = frozenset({",", ":", "``", "''", "."})

_NUMBERS = ("DEBUG", "MAX_ERROR", "CUTOFF_LEN", "LABELED")
_LABELS = ("DELETE_LABEL", "DELETE_LABEL_FOR_LENGTH", "QUOTE_LABEL")
_PAIRS = ("EQ_LABEL", "EQ_WORD")
_INTEGER = re.compile(r"[-+]?[0-9]{1,9}")


@dataclass(frozen=True, slots=True)
class Parameters:
    """EVALB's settings. The defaults are those of ``COLLINS.prm``."""

    labelled: bool = True
    cutoff: int = 40
    deleted: frozenset[str] = PUNCTUATION | {"TOP", TRACE}
    uncounted: frozenset[str] = frozenset({TRACE})
    quotes: frozenset[str] = frozenset()
    equal_labels: frozenset[tuple[str, str]] = frozenset({("ADVP", "PRT"), ("PRT", "ADVP")})
    equal_words: frozenset[tuple[str, str]] = frozenset()

    @classmethod
    def read(cls, params: PathLike) -> "Parameters":
        """The settings of a ``.prm`` file, or of its text."""
        if isinstance(params, str):
            lines = _settings(params, "<params>")
        else:
            lines = _settings(read_text(params), source_name(params))

        def number(key: str, default: int) -> int:
            return int(_INTEGER.findall(lines[key][-1][0])[0]) if lines[key] else default

        def labels(key: str) -> frozenset[str]:
            return frozenset(label for (label,) in lines[key])

        def pairs(key: str) -> frozenset[tuple[str, str]]:
            return frozenset(pair for a, b in lines[key] for pair in ((a, b), (b, a)))

        return cls(
            labelled=bool(number("LABELED", 1)),
            cutoff=number("CUTOFF_LEN", 40),
            deleted=labels("DELETE_LABEL"),
            uncounted=labels("DELETE_LABEL_FOR_LENGTH"),
            quotes=labels("QUOTE_LABEL"),
            equal_labels=pairs("EQ_LABEL"),
            equal_words=pairs("EQ_WORD"),
        )

    def same_label(self, first: str, second: str) -> bool:
        """Whether two labels count as equal. EVALB's equality is not transitive."""
        return first == second or (first, second) in self.equal_labels

    def same_word(self, first: str, second: str) -> bool:
        """Whether two words count as equal."""
        return first == second or (first, second) in self.equal_words

    def brackets(self, tree: Tree) -> list[Bracket]:
        """The brackets that count, with their labels cut as EVALB cuts them."""
        gone = self.deleted | {a for a, b in self.equal_labels if b in self.deleted}
        cut = [(a.partition("-")[0].partition("=")[0], i, j) for a, i, j in tree.brackets]
        return [bracket for bracket in cut if bracket[0] not in gone]

    def length(self, tree: Tree) -> int:
        """The length that the cut-off applies to."""
        return sum(tag not in self.uncounted for tag in tree.tags)


def _settings(text: str, source: str) -> dict[str, list[list[str]]]:
    """The values on each key's lines. What EVALB passes over is passed over, with a note."""
    found: dict[str, list[list[str]]] = {key: [] for key in (*_NUMBERS, *_LABELS, *_PAIRS)}
    faults = []
    for number, line in enumerate(clean_text(text, source).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        key, *values = line.split()
        cause = _fault(key, values, indented=line[0].isspace())
        if cause:
            faults.append(InputError(cause, source=source, line=number))
        elif key in _NUMBERS and not (values and _INTEGER.match(values[0])):
            message = f"{source}:{number}: {key} takes a number; as in EVALB, it is 0"
            warnings.warn(message, Note, stacklevel=3)
            found[key].append(["0"])
        else:
            found[key].append(values)
    if faults and not any(found.values()):
        raise faults[0]  # With no setting at all, this is some other file.
    for fault in faults:
        warnings.warn(f"{fault}; as in EVALB, the line has no effect", Note, stacklevel=3)
    return found


def _fault(key: str, values: list[str], indented: bool) -> str | None:
    if key not in (*_NUMBERS, *_LABELS, *_PAIRS):
        return f"{quoted(key)} is not one of EVALB's parameters"
    if indented:
        return f"{key} does not start its line"
    if key in _LABELS and len(values) != 1:
        return f"{key} takes one label, and no comment"
    if key in _PAIRS and len(values) != 2:
        return f"{key} takes two values, and no comment"
    return None
