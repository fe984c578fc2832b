"""The paper's grammar and words, and strategies for random ones."""

from itertools import product
from pathlib import Path

from hypothesis import strategies as st

from gramarye import Basic, Lexicon, Over, Under

INPUTS = Path(__file__).parent / "inputs"
EXAMPLES = Path(__file__).parent.parent / "examples"
PAPER = Lexicon.read(EXAMPLES / "paper.cg")
ENGINES = ["auto", "z3", "csp", "reference"]

TYPES = {
    "John": "e",
    "Mary": "e",
    "runs": "<e,t>",
    "man": "<e,t>",
    "a": "<<e,t>,<<e,t>,t>>",
    "fast": "<<e,t>,<e,t>>",
    "often": "<<e,t>,<e,t>>",
    "loves": "<e,<e,t>>",
    "who": "<<e,t>,<<e,t>,<e,t>>>",
}


def typed(*sentences):
    return [" ".join(f"{w}:{TYPES[w.lstrip('*')]}" for w in s.split()) for s in sentences]


BOTH = typed("John runs", "a man runs fast")

categories = st.recursive(
    st.sampled_from([Basic("S"), Basic("A")]),
    lambda parts: st.builds(Over, parts, parts) | st.builds(Under, parts, parts),
    max_leaves=3,
)


@st.composite
def trees(draw, category, size):
    """The categories of the leaves of a random derivation of ``category``."""
    if size == 1:
        return [category]
    argument = draw(st.sampled_from([Basic("S"), Basic("A"), Under(Basic("A"), Basic("S"))]))
    left = draw(st.integers(1, size - 1))
    sides = draw(
        st.sampled_from(
            [(Over(category, argument), argument), (argument, Under(argument, category))]
        )
    )
    return draw(trees(sides[0], left)) + draw(trees(sides[1], size - left))


@st.composite
def lexicons(draw, words="abc"):
    """A lexicon that derives at least one sentence."""
    used = draw(trees(Basic("S"), draw(st.integers(1, 4)))) + draw(st.lists(categories, max_size=5))
    return Lexicon((draw(st.sampled_from(words)), category) for category in used)


def language(lexicon, longest):
    """The sentences of up to a length, by trying every string."""
    strings = (s for n in range(1, longest + 1) for s in product(lexicon.words, repeat=n))
    return {" ".join(words) for words in strings if lexicon.accepts(words)}
