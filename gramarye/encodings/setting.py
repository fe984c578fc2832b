"""What is to be learned, apart from the corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from gramarye.base.errors import InputError, choose, quoted, require
from gramarye.grammar.category import Category, Functor, subcategories
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Rule
from gramarye.grammar.types import Type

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
    extend: bool = False
    categories: tuple[Category, ...] | None = None
    #: The types that the list of categories declares for its basic ones.
    listed_types: Mapping[str, Type] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        choose("direction", self.direction, "forward", "backward", None)
        require("k", self.k, 1)
        require("max_categories", self.max_categories, 1)
        if self.extend and not self.known:
            raise InputError("`extend` lets known words gain categories, so it needs `known`")
        if self.max_categories and self.is_for_completion:
            raise InputError("`max_categories` does not go with `extend` or `categories`")
        for word, category in self.known or ():
            if not self.allows(category):
                raise InputError(
                    f"the known category of {quoted(word)}, {category}, is not "
                    f"{self.direction}-only as `direction` asks",
                    source=self.known.source if self.known else None,
                )

    @property
    def is_for_completion(self) -> bool:
        """Whether it has an option that the encodings of a plain corpus cannot state."""
        return self.extend or self.categories is not None

    def require_encodable(self) -> None:
        """Refuse a question about all of a plain corpus's hypotheses, under such an option."""
        if self.is_for_completion:
            raise InputError(
                "for plain input, `extend` and `categories` serve only to find one grammar"
            )

    def allows(self, category: Category) -> bool:
        """Whether a category keeps to the direction."""
        parts = subcategories([category]) if self.direction else []
        return all(part.slash == self.slash for part in parts if isinstance(part, Functor))

    @property
    def rule(self) -> Rule | None:
        """The only rule allowed, if there is one."""
        return None if self.direction is None else "FA" if self.direction == "forward" else "BA"

    @property
    def slash(self) -> str | None:
        """The only slash allowed, if there is one."""
        return self.direction and ("/" if self.direction == "forward" else "\\")
