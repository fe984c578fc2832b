"""Rigid and k-valued learning by brute force, on plain tuples. It uses nothing of gramarye."""

from itertools import count, permutations, product


def resolve(term, bound):
    if isinstance(term, tuple):
        return resolve(term[0], bound), term[1], resolve(term[2], bound)
    return resolve(bound[term], bound) if term in bound else term


def atoms(term):
    return atoms(term[0]) + atoms(term[2]) if isinstance(term, tuple) else [term]


def unify(equations):
    """Variables are integers."""
    bound, equations = {}, list(equations)
    while equations:
        a, b = (resolve(side, bound) for side in equations.pop())
        a, b = (b, a) if isinstance(b, int) else (a, b)
        if a == b:
            continue
        if isinstance(a, int) and a not in atoms(b):
            bound[a] = b
        elif isinstance(a, tuple) and isinstance(b, tuple) and a[1] == b[1]:
            equations += (a[0], b[0]), (a[2], b[2])
        else:
            return None
    return bound


def parses(categories, goal, fresh, slashes):
    if len(categories) == 1:
        yield [(categories[0], goal)]
    for split, slash in product(range(1, len(categories)), slashes):
        x = next(fresh)
        left, right = ((goal, "/", x), x) if slash == "/" else (x, (x, "\\", goal))
        sides = (
            parses(categories[:split], left, fresh, slashes),
            parses(categories[split:], right, fresh, slashes),
        )
        yield from (one + two for one, two in product(*sides))


def reductions(lexicon, words):
    if len(words) == 1:
        return set(lexicon.get(words[0], ()))
    found = set()
    for split in range(1, len(words)):
        for a, b in product(reductions(lexicon, words[:split]), reductions(lexicon, words[split:])):
            found |= {a[0]} if isinstance(a, tuple) and a[1:] == ("/", b) else set()
            found |= {b[2]} if isinstance(b, tuple) and b[:2] == (a, "\\") else set()
    return found


def canonical(lexicon):
    """The least spelling of a lexicon over all orders of each word's categories."""

    def spelled(order):
        names = {}

        def rename(term):
            if isinstance(term, tuple):
                return rename(term[0]), term[1], rename(term[2])
            return names.setdefault(term, len(names)) if isinstance(term, int) else term

        return tuple(
            (w, tuple(map(rename, c))) for w, c in zip(sorted(lexicon), order, strict=True)
        )

    orders = product(*(permutations(set(lexicon[word])) for word in sorted(lexicon)))
    return min(map(spelled, orders), key=repr)


def hypotheses(positives, negatives=(), k=1, slashes="/\\"):
    words = list(dict.fromkeys("".join(positives)))
    fresh, found = count(1000), set()
    for picks in product(*(product(range(k), repeat=len(s)) for s in positives)):
        slots = [
            [words.index(w) * k + n for w, n in zip(*p, strict=True)]
            for p in zip(positives, picks, strict=True)
        ]
        for choice in product(*(parses(each, "S", fresh, slashes) for each in slots)):
            if (bound := unify(e for parse in choice for e in parse)) is not None:
                lexicon = {word: set() for word in words}
                for slot in {slot for each in slots for slot in each}:
                    lexicon[words[slot // k]].add(resolve(slot, bound))
                if not any("S" in reductions(lexicon, negative) for negative in negatives):
                    found.add(canonical(lexicon))
    return found


def subsumes(general, instance):
    def frozen(term):
        return (frozen(term[0]), term[1], frozen(term[2])) if isinstance(term, tuple) else str(term)

    options = [
        [
            list(zip(patterns, map(frozen, picked), strict=True))
            for picked in product(images, repeat=len(patterns))
            if set(picked) == set(images)
        ]
        for (_, patterns), (_, images) in zip(general, instance, strict=True)
    ]
    return any(
        unify(e for word in choice for e in word) is not None for choice in product(*options)
    )


def of_lexicon(lexicon):
    """A lexicon of gramarye's, in this module's terms."""

    def term(category):
        if hasattr(category, "slash"):
            a, b = term(category.result), term(category.argument)
            return (a, "/", b) if category.slash == "/" else (b, "\\", a)
        return int(category.name[1:]) if category.is_variable else category.name

    return canonical({word: list(map(term, lexicon[word])) for word in lexicon.words})
