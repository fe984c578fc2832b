"""Pieces of SMT-LIB text, which Z3 loads far faster than terms built in Python."""

from collections.abc import Iterable, Sequence


def conjunction(formulas: Sequence[str]) -> str:
    """All of the formulas."""
    if len(formulas) > 1:
        return f"(and {' '.join(formulas)})"
    return formulas[0] if formulas else "true"


def disjunction(formulas: Sequence[str]) -> str:
    """Some of the formulas."""
    if len(formulas) > 1:
        return f"(or {' '.join(formulas)})"
    return formulas[0] if formulas else "false"


def at_most_one(formulas: Sequence[str]) -> str:
    """No two of the formulas, in Z3's extension of SMT-LIB."""
    return f"((_ at-most 1) {' '.join(formulas)})" if len(formulas) > 1 else "true"


def declared(names: Iterable[str], sort: str = "Bool") -> str:
    """Declarations of constants."""
    return "".join([f"(declare-const {name} {sort})\n" for name in names])


def asserted(formulas: Iterable[str]) -> str:
    """Assertions."""
    return "".join([f"(assert {formula})\n" for formula in formulas])
