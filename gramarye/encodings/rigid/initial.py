"""The initial assignment of a plain corpus: a variable for each word (Tellier, section 3.1)."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from gramarye.base.errors import InputError
from gramarye.encodings.setting import Setting
from gramarye.grammar.category import Basic, Category
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.terms import UNUSED, Coder, Term, number_of, variables_from, variables_in

_WILDCARD = Basic("_")


class InitialAssignment:
    """Each word's known categories, or else a variable and room for up to k - 1 more."""

    def __init__(self, corpus: Corpus, setting: Setting) -> None:
        self.corpus = corpus
        self.setting = setting
        self.coder = Coder()
        self.known: dict[str, list[Term]] = {}
        for word, category in setting.known or ():
            self.known.setdefault(word, []).append(self.coder.term(category))
        taken = set(variables_in(*chain.from_iterable(self.known.values())))
        names = (name for name in variables_from(1) if name not in taken)
        #: The terms of each word. It cannot use more categories than it has occurrences.
        self.terms: dict[str, list[Term]] = {}
        uses = Counter(chain.from_iterable(s.words for s in corpus if not s.negative))
        for word, occurrences in uses.items():
            spare = [UNUSED] * (min(setting.k, occurrences) - 1)
            self.terms[word] = self.known.get(word) or [next(names), *spare]
        for word, terms in self.known.items():
            self.terms[word] = terms + [UNUSED] * (uses[word] if setting.extend else 0)
        #: The word that each variable belongs to.
        self.owners: dict[Term, str] = {}
        for word, terms in self.terms.items():
            for name in variables_in(*terms):
                self.owners.setdefault(name, word)
        #: The number of the first variable that no word has.
        self.first_fresh = max(map(number_of, self.owners), default=0) + 1
        wildcards = variables_from(self.first_fresh)
        #: The equations that the user assumed.
        self.assumed = [e for text in setting.assume for e in self.equations(text, wildcards)]
        assumed = variables_in(*chain.from_iterable(self.assumed))
        #: The words of which something is known or assumed.
        self.given = {*self.known, *(self.owners[name] for name in assumed if name in self.owners)}

    def equations(
        self, text: str, wildcards: Iterator[Term], strict: bool = True
    ) -> list[tuple[Term, Term]]:
        r"""Read ``x1 = x3`` or ``x2 = x1\S``, in which each ``_`` stands for any category.

        With ``strict``, a variable that no word has is an error.
        """
        try:
            terms = [self._side(written, wildcards, strict) for written in text.split("=")]
        except InputError as error:
            raise InputError(f"cannot use the constraint '{text}': {error.cause}") from None
        if len(terms) < 2 or self.owners.keys().isdisjoint(variables_in(*terms)):
            raise InputError(f"cannot use the constraint '{text}'; write 'x1 = x3' or 'x2 = x1\\S'")
        return list(pairwise(terms))

    def _side(self, written: str, wildcards: Iterator[Term], strict: bool) -> Term:
        def checked(basic: Basic) -> Category:
            if strict and basic.is_variable and self.coder.term(basic) not in self.owners:
                raise InputError(
                    f"the corpus has no variable {basic}; explain lists those that it has, and _ "
                    "stands for any category"
                )
            return basic

        return self.coder.term_with_wildcards(
            Category.parse(written).replace(checked), _WILDCARD, wildcards
        )
