r"""Categories as plain values, and unification. It uses nothing of gramarye.

A variable is an integer and a basic category is a string. ``A/B`` is ``("A", "/", "B")`` and
``B\A`` is ``("B", "\\", "A")``. A lexicon maps each word to a collection of these.
"""

import re

#: The slashes that each value of ``direction`` allows.
SLASHES = {None: ("/", "\\"), "forward": ("/",), "backward": ("\\",)}


def read(text):
    """The term of a written category, in which ``x3`` is the variable 3."""
    tokens = iter(re.findall(r"[()/\\]|[^()/\\\s]+", text))

    def operand():
        token = next(tokens)
        if token == "(":
            return category()
        return int(token[1:]) if re.fullmatch(r"x\d+", token) else token

    def category():
        left = operand()
        if (slash := next(tokens, ")")) == ")":
            return left
        term = left, slash, operand()
        assert next(tokens, ")") == ")", text
        return term

    return category()


def written(term):
    """The inverse of :func:`read`."""
    if not isinstance(term, tuple):
        return f"x{term}" if isinstance(term, int) else term
    sides = (f"({written(s)})" if isinstance(s, tuple) else written(s) for s in term[::2])
    return term[1].join(sides)


def read_lexicon(lexicon):
    """A lexicon of gramarye's, read from the text of its categories."""
    return {word: {read(str(category)) for category in lexicon[word]} for word in lexicon.words}


def parts(term):
    """A term and all its subterms."""
    return [term, *parts(term[0]), *parts(term[2])] if isinstance(term, tuple) else [term]


def variables(terms):
    """The variables of some terms, in order of appearance."""
    return list(dict.fromkeys(p for term in terms for p in parts(term) if isinstance(p, int)))


def replaced(term, change):
    """A term with ``change`` applied to each of its variables and basic categories."""
    if isinstance(term, tuple):
        return replaced(term[0], change), term[1], replaced(term[2], change)
    return change(term)


def renumbered(terms):
    """A spelling of a sequence of terms that is the same for all its renamings."""
    numbers = {variable: number for number, variable in enumerate(variables(terms))}
    return tuple(replaced(term, lambda atom: numbers.get(atom, atom)) for term in terms)


def resolve(term, bound):
    """A term under a substitution."""
    return replaced(term, lambda atom: resolve(bound[atom], bound) if atom in bound else atom)


def unify(equations, bound=()):
    """The most general substitution that extends ``bound`` and solves the equations, or None."""
    bound, equations = dict(bound), list(equations)
    while equations:
        a, b = (resolve(side, bound) for side in equations.pop())
        a, b = (b, a) if isinstance(b, int) else (a, b)
        if a == b:
            continue
        if isinstance(a, int) and a not in parts(b):
            bound[a] = b
        elif isinstance(a, tuple) and isinstance(b, tuple) and a[1] == b[1]:
            equations += (a[0], b[0]), (a[2], b[2])
        else:
            return None
    return bound


def frozen(term):
    """A term with its variables made basic categories, so that unification leaves it as it is."""
    return replaced(term, lambda atom: f"#{atom}" if isinstance(atom, int) else atom)


def common_pattern(rows):
    """The least general sequence of terms of which every row is an instance (Plotkin 1970)."""
    disagreements = {}

    def pattern(terms):
        first = terms[0]
        if isinstance(first, str) and all(term == first for term in terms):
            return first
        if all(isinstance(term, tuple) and term[1] == first[1] for term in terms):
            left, _, right = zip(*terms, strict=True)
            return pattern(left), first[1], pattern(right)
        return disagreements.setdefault(terms, len(disagreements))

    return tuple(map(pattern, zip(*rows, strict=True)))
