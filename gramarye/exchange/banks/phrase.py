"""A phrase of a CCG derivation, which may use rules beyond application."""

from dataclasses import dataclass

from gramarye.grammar.category import Category

APPLICATION = "application"
BARE_NOUN = "bare noun"
COORDINATION = "coordination"
COMPOSITION = "composition"
CROSSED_COMPOSITION = "crossed composition"
TYPE_RAISING = "type-raising"
TYPE_CHANGING = "type-changing"
#: A modifier that the bank has facing away from what it modifies.
TURNED_MODIFIER = "turned modifier"
OTHER_ROOT = "other root"
#: A step of a bank's own derivation that is none of those above.
OTHER_RULE = "other rule"

#: The rules beyond application, in the order in which they are reported.
RULES = (
    BARE_NOUN,
    COORDINATION,
    COMPOSITION,
    CROSSED_COMPOSITION,
    TYPE_RAISING,
    TYPE_CHANGING,
    TURNED_MODIFIER,
    OTHER_ROOT,
    OTHER_RULE,
)


@dataclass(frozen=True, slots=True, eq=False)
class Phrase:
    r"""A word, or what a rule makes of one phrase or of two. Its category has features.

    Coordination is binary: a conjunction and an ``X`` make the modifier ``X\X``.
    """

    category: Category
    rule: str = APPLICATION
    parts: "tuple[Phrase, ...]" = ()
    #: Which of two parts takes the other as its argument, once the rule is made application.
    functor: int = 0
    #: For a word, its position among the bank's tokens.
    place: int = 0
