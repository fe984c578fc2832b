"""CCGbank's AUTO files (Hockenmaier and Steedman 2007): a header and a derivation, a line each.

The extended form that the C&C, EasyCCG and depccg parsers write has more fields::

    CCGbank    (<T category head children> …)        (<L category POS POS word category>)
    extended   (<T category rule head children> …)   (<L category word lemma POS NE chunk category>)
"""

import re
from collections.abc import Iterator

from gramarye.base.errors import InputError
from gramarye.base.files import content_lines
from gramarye.exchange.banks.sentence import BankSentence, LabelledWord, Node
from gramarye.exchange.formats.kinds import BankFormat, Document
from gramarye.grammar.sentence import check_length

_TOKEN = re.compile(
    r"\(<L (?P<category>\S+) (?:\S+ \S+ (?P<word>\S+)|(?P<extended_word>\S+)(?: \S+){4}) \S+> ?\)"
    r"|(?:\(<T (?P<open>\S+) (?:\S+ )?\d+ \d+>)"
    r"|\)|\S+"
)
_EXPECTED = "expected (<T category head children> …) or (<L category POS POS word category>)"
#: With unary rules, a derivation can be this many times as deep as its sentence is long.
_DEPTH_A_WORD = 3


def read(document: Document) -> Iterator[BankSentence]:
    """The sentences with their derivations."""
    for number, line in content_lines(document.text, document.source):
        if line.startswith("ID="):
            continue
        try:
            yield _sentence(" ".join(line.split()), number)
        except InputError as error:
            raise error.at(document.source, number) from None


def _sentence(line: str, number: int) -> BankSentence:
    words: list[LabelledWord] = []
    derivation: list[Node] = []
    # The line and then each open node, with its children so far.
    open_nodes = [Node("", 0)]
    for token in _TOKEN.finditer(line):
        innermost = open_nodes[-1]
        if label := token["open"] or token["category"]:
            open_nodes[-1] = innermost._replace(children=innermost.children + 1)
            if token["open"]:
                open_nodes.append(Node(label, 0))
            else:
                words.append(LabelledWord(token["word"] or token["extended_word"], label, number))
                derivation.append(Node(label, 0))
        elif token[0] == ")" and len(open_nodes) > 1 and innermost.children in (1, 2):
            derivation.append(open_nodes.pop())
        else:
            raise InputError(_EXPECTED, text=line, column=token.start())
        check_length(max(len(words), len(open_nodes) // _DEPTH_A_WORD))
    if open_nodes != [Node("", 1)]:
        raise InputError("a derivation is one line, with all its brackets closed")
    return BankSentence(number, words, derivation)


FORMAT = BankFormat("CCGbank's AUTO derivations, also in the extended form", read, "categories")
