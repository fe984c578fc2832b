"""Users' text, made safe for each language that it is written into."""

import json

_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        # Braces stop ligatures such as -- and ?`, and keep [ and * from the \\ before them.
        **{character: f"{{{character}}}" for character in "[]*-`',"},
    }
)


def latex(text: str) -> str:
    """Text for LaTeX's text mode, in the T1 or Unicode font encoding."""
    return text.translate(_LATEX)


def comment(text: str) -> str:
    """Text as a JSON string on one line, for a comment in a solver's script."""
    return json.dumps(text, ensure_ascii=False)
