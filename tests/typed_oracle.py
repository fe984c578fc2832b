"""Typed learning by brute force, from the definitions. It uses nothing of gramarye."""

from itertools import count, product

from hypothesis import strategies as st

ET = ("e", "t")
WORDS = {
    "j": "e", "m": "e", "r": ET, "n": ET, "l": ("e", ET), "f": (ET, ET), "o": (ET, ET),
    "q": (ET, "t"), "d": (ET, "e"), "s": ("t", "t"), "p": "t",
}  # fmt: skip


def type_text(type_):
    return type_ if isinstance(type_, str) else f"<{type_text(type_[0])},{type_text(type_[1])}>"


def lines(positives, negatives=()):
    return [
        star + " ".join(f"{word}:{type_text(WORDS[word])}" for word in sentence)
        for star, group in (("", positives), ("*", negatives))
        for sentence in group
    ]


@st.composite
def phrases(draw, type_, depth):
    options = [(word, None) for word, has in WORDS.items() if has == type_]
    if depth:
        options += [(None, a) for a in ("e", "t", ET) if (a, type_) in WORDS.values()] * 2
    word, argument = draw(st.sampled_from(options))
    if word:
        return word
    head = draw(phrases((argument, type_), depth - 1))
    other = draw(phrases(argument, depth - 1))
    return draw(st.sampled_from([head + other, other + head]))


sentences = phrases("t", 3).filter(lambda sentence: len(sentence) <= 5)


class Oracle:
    def __init__(self, positives, negatives=(), slashes="/\\"):
        numbers = count(1)

        def pretreat(type_):
            if isinstance(type_, str):
                return type_
            return f"x{next(numbers)}", pretreat(type_[0]), pretreat(type_[1])

        self.entries = {word: pretreat(WORDS[word]) for word in dict.fromkeys("".join(positives))}
        self.variables = [f"x{number}" for number in range(1, next(numbers))]
        self.slashes = slashes
        self.positives = [self.parses(sentence) for sentence in positives]
        seen = [sentence for sentence in negatives if set(sentence) <= set(self.entries)]
        self.negatives = [parse for sentence in seen for parse in self.parses(sentence)]

    def parses(self, sentence):
        return [equations for result, equations in self.reduce(sentence) if result == "t"]

    def reduce(self, words):
        if len(words) == 1:
            yield self.entries[words], []
        for split in range(1, len(words)):
            for (a, one), (b, two) in product(
                self.reduce(words[:split]), self.reduce(words[split:])
            ):
                for head, argument, slash in (a, b, "/"), (b, a, "\\"):
                    if slash in self.slashes and not isinstance(head, str):
                        match = self.match(head[1], argument)
                        if match is not None:
                            yield head[2], [*one, *two, (head[0], slash), *match]

    def match(self, a, b):
        if isinstance(a, str) or isinstance(b, str):
            return [] if a == b else None
        left, right = self.match(a[1], b[1]), self.match(a[2], b[2])
        return None if left is None or right is None else [(a[0], b[0]), *left, *right]

    def assignments(self):
        found = []
        for values in product(self.slashes, repeat=len(self.variables)):
            value = dict(zip(self.variables, values, strict=True))

            def holds(parse, value=value):
                return all(value[a] == value.get(b, b) for a, b in parse)

            if all(any(map(holds, p)) for p in self.positives) and not any(
                map(holds, self.negatives)
            ):
                found.append(value)
        return found

    def hypotheses(self):
        """Each as the set of all the equations that it entails."""
        found = set()
        for choice in product(*self.positives):
            closed = closure(equation for parse in choice for equation in parse)
            if ("/", "\\") not in closed and not any(closure(p) <= closed for p in self.negatives):
                found.add(closed)
        return found


def closure(equations):
    classes = []
    for equation in equations:
        touched = [each for each in classes if each & set(equation)]
        classes = [each for each in classes if each not in touched] + [
            set(equation).union(*touched)
        ]
    return frozenset((a, b) for each in classes for a in each for b in each if a != b)
