"""The learners, and their engines by name. Each is imported only when it is used."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from gramarye.base.errors import choose

if TYPE_CHECKING:
    from gramarye.solver.space import Space

SPACES = {
    "rigid": "gramarye.solver.rigid.space:RigidSpace",
    "typed": "gramarye.solver.typed.space:TypedSpace",
}
ENGINES = {
    "rigid": {
        "auto": "gramarye.solver.rigid.auto_engine:RigidAuto",
        "z3": "gramarye.solver.rigid.z3_engine:RigidZ3",
        "csp": "gramarye.solver.rigid.csp_engine:RigidCsp",
        "reference": "gramarye.solver.rigid.reference_engine:RigidReference",
    },
    "completion": {
        "auto": "gramarye.solver.completion.engine:CompletingAuto",
        "z3": "gramarye.solver.completion.engine:CompletingZ3",
    },
    "typed": {
        "auto": "gramarye.solver.typed.auto_engine:TypedAuto",
        "z3": "gramarye.solver.typed.z3_engine:TypedZ3",
        "csp": "gramarye.solver.typed.csp_engine:TypedCsp",
        "reference": "gramarye.solver.typed.reference_engine:TypedReference",
    },
}
ENGINE_NAMES = list(dict.fromkeys(name for engines in ENGINES.values() for name in engines))


def space_class(learner: str) -> "type[Space]":
    """The class of a learner's space."""
    found: type[Space] = resolve_name(SPACES[learner])
    return found


def engine_class(learner: str, name: str) -> Any:
    """The class of a learner's engine."""
    choose("engine", name, *ENGINES[learner])
    return resolve_name(ENGINES[learner][name])
