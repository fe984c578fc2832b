"""What is to be learned, apart from the corpus."""

from dataclasses import dataclass
from typing import Literal

from gramarye.base.errors import InputError, choose, quoted, require
from gramarye.grammar.category import Functor, subcategories
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Rule

Direction = Literal["forward", "backward"]
#: The k that is no bound, since no word has so many occurrences.
ANY_K = 10**9


@dataclass(frozen=True)
class Setting:
    """The options that restrict the grammars; :func:`gramarye.learn` describes each."""

    known: Lexicon | None = None
    direction: Direction | None = None
    assume: tuple[str, ...] = ()
    k: int = 1
    max_categories: int | None = None

    def __post_init__(self) -> None:
        choose("direction", self.direction, "forward", "backward", None)
        require("k", self.k, 1)
        require("max_categories", self.max_categories, 1)
        if self.known and self.direction:
            for word, category in self.known:
                parts = subcategories([category])
                if any(isinstance(part, Functor) and part.slash != self.slash for part in parts):
                    raise InputError(
                        f"the known category of {quoted(word)}, {category}, is not "
                        f"{self.direction}-only as `direction` asks",
                        source=self.known.source,
                    )

    @property
    def rule(self) -> Rule | None:
        """The only rule allowed, if there is one."""
        return None if self.direction is None else "FA" if self.direction == "forward" else "BA"

    @property
    def slash(self) -> str | None:
        """The only slash allowed, if there is one."""
        return self.direction and ("/" if self.direction == "forward" else "\\")
