"""LaTeX documents that compile alone, under pdfLaTeX, XeLaTeX or LuaLaTeX."""

import re
from collections.abc import Sequence

from gramarye.render import escape

_SIGNS = {"<": r"\langle ", ">": r"\rangle ", "\\": r"{\backslash}", "/": "{/}"}
_SIGNS |= {sign: sign for sign in "(),= "}
_PIECE = re.compile(r"[<>\\/(),= ]|[^<>\\/(),= ]+")
_FONTS = r"""\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
\else
  \usepackage{fontspec} % Add \setmainfont{...} for words outside the Latin alphabet.
\fi"""


def document(body: str, preamble: str = r"\documentclass{article}") -> str:
    """A whole document. Under pdfLaTeX, a character that it lacks shows as its code point."""
    rare = sorted({ord(character) for character in body if character > "\u00ff"})
    stand_ins = [
        rf"  \ifcsname u8:\detokenize{{{chr(code)}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{code:04X}}}{{[U+{code:04X}]}}\fi"
        for code in rare
    ]
    lines = [preamble, r"\usepackage{amsmath}", _FONTS]
    if stand_ins:
        lines += [r"\ifPDFTeX", *stand_ins, r"\fi"]
    return "\n".join([*lines, r"\begin{document}", body, r"\end{document}", ""])


def item(label: str, formulas: Sequence[str]) -> str:
    """A paragraph: some text, and formulas after it."""
    maths = r", \\ ".join(f"${formula}$" for formula in formulas)
    return rf"{{\raggedright\hangindent=2em \textbf{{{escape.latex(label)}}}\quad {maths}\par}}"


def tabular(rows: Sequence[Sequence[str]]) -> str:
    """A table to ``\\input``, whose first row is its heading."""
    head, *body = (" & ".join(map(escape.latex, row)) + r" \\" for row in rows)
    opening = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def math(text: str) -> str:
    """A category, a type or an equation in math mode. ``x5`` gets its subscript."""
    return "".join(_SIGNS.get(piece) or _symbol(piece) for piece in _PIECE.findall(text))


def _symbol(name: str) -> str:
    if re.fullmatch(r"x[0-9]+", name):
        return f"x_{{{name[1:]}}}"
    return rf"\textit{{{escape.latex(name)}}}"
