"""The rigid peers, which use nothing of gramarye.

python rigid_plain.py find CORPUS     the bounded encoding with 14 subcategories, on CaDiCaL
python rigid_plain.py list|count CORPUS     plain depth-first search
"""

import json
import sys
from itertools import combinations, product

K = 14


def find(sentences):
    """One-hot subcategories. Only a sentence that the current grammar fails on is added."""
    from pysat.formula import IDPool
    from pysat.solvers import Cadical195

    solver, var = Cadical195(), IDPool().id

    def one_of(*keys):
        solver.add_clause([var(key) for key in keys])
        for a, b in combinations(keys, 2):
            solver.add_clause([-var(a), -var(b)])

    for c in range(1, K):
        one_of(*((kind, c) for kind in "b/\\"))
        for side in "ra":
            one_of(*((side, c, d) for d in range(c)))
    words = set()

    def add(number, sentence):
        def cell(i, j):
            return sentence[i] if j - i == 1 else (number, i, j)

        n = len(sentence)
        for word in dict.fromkeys(w for w in sentence if w not in words):
            words.add(word)
            one_of(*(("is", word, c) for c in range(K)))
        for i, j in combinations(range(n + 1), 2):
            if j - i == 1:
                continue
            one_of(*(("is", cell(i, j), c) for c in range(K)))
            steps = []
            for k, slash in product(range(i + 1, j), "/\\"):
                steps.append(step := var(("step", number, i, k, j, slash)))
                head, argument = (cell(i, k), cell(k, j))[:: 1 if slash == "/" else -1]
                solver.append_formula([[-step, var(("used", part))] for part in (head, argument)])
                solver.add_clause([-step, -var(("is", head, 0))])
                for c in range(1, K):
                    given = [-step, -var(("is", head, c))]
                    solver.add_clause([*given, var((slash, c))])
                    for d in range(c):
                        solver.add_clause([*given, -var(("r", c, d)), var(("is", cell(i, j), d))])
                        solver.add_clause([*given, -var(("a", c, d)), var(("is", argument, d))])
            solver.add_clause([-var(("used", cell(i, j))), *steps])
        solver.append_formula([[var(("used", cell(0, n)))], [var(("is", cell(0, n), 0))]])

    def derives(sentence):
        n = len(sentence)
        chart = {(i, i + 1): {lexicon[word]} for i, word in enumerate(sentence)}
        for i, j in sorted(combinations(range(n + 1), 2), key=lambda span: span[1] - span[0])[n:]:
            chart[i, j] = {
                result
                for k in range(i + 1, j)
                for pair in product(chart[i, k], chart[k, j])
                for result in rules.get(pair, ())
            }
        return 0 in chart[0, n]

    lexicon, rules = {}, {}
    while True:
        ranked = sorted(enumerate(sentences), key=lambda s: (len(set(s[1]) - words), len(s[1])))
        failed = next((s for s in ranked if not (words >= set(s[1]) and derives(s[1]))), None)
        if failed is None:
            return print(json.dumps(lexicon))
        add(*failed)
        if not solver.solve():
            sys.exit("no grammar within the bound")
        true = set(solver.get_model())
        lexicon = {w: c for w in words for c in range(K) if var(("is", w, c)) in true}
        rules = {}
        for c in range(1, K):
            result, argument = (next(d for d in range(c) if var((s, c, d)) in true) for s in "ra")
            if var(("b", c)) not in true:
                pair = (c, argument) if var(("/", c)) in true else (argument, c)
                rules.setdefault(pair, []).append(result)


def hypotheses(sentences):
    """Each distinct lexicon, as a tuple of categories with canonical variables."""
    words = {word: n for n, word in enumerate(dict.fromkeys(w for s in sentences for w in s))}
    bound, trail, seen = {}, [], set()

    def occurs(variable, term):
        while term in bound:
            term = bound[term]
        if type(term) is tuple:
            return occurs(variable, term[0]) or occurs(variable, term[2])
        return term == variable

    def unify(a, b):
        while type(a) is int and a in bound:
            a = bound[a]
        while type(b) is int and b in bound:
            b = bound[b]
        if a == b:
            return True
        if type(b) is int:
            a, b = b, a
        if type(a) is int:
            if occurs(a, b):
                return False
            bound[a] = b
            trail.append(a)
            return True
        both = type(a) is type(b) is tuple
        return both and a[1] == b[1] and unify(a[0], b[0]) and unify(a[2], b[2])

    def derive(number, i, j, goal):
        if j - i == 1:
            mark = len(trail)
            if unify(words[sentences[number][i]], goal):
                yield
            while len(trail) > mark:
                del bound[trail.pop()]
        for k in range(i + 1, j):
            argument = -1 - number * 1000 - k
            for left, right in (
                ((goal, "/", argument), argument),
                (argument, (argument, "\\", goal)),
            ):
                for _ in derive(number, i, k, left):
                    yield from derive(number, k, j, right)

    def text(term, names, nested=False):
        while type(term) is int and term in bound:
            term = bound[term]
        if type(term) is tuple:
            inner = text(term[0], names, True) + term[1] + text(term[2], names, True)
            return f"({inner})" if nested else inner
        return term if term == "S" else names.setdefault(term, f"x{len(names) + 1}")

    def search(number):
        for _ in derive(number, 0, len(sentences[number]), "S"):
            if number + 1 < len(sentences):
                yield from search(number + 1)
                continue
            names = {}
            lexicon = tuple([text(variable, names) for variable in words.values()])
            if lexicon not in seen:
                seen.add(lexicon)
                yield zip(words, lexicon, strict=True)

    return search(0)


if __name__ == "__main__":
    task, path = sys.argv[1:]
    with open(path, encoding="utf-8") as file:
        corpus = [line.split() for line in file if line.strip()]
    if task == "find":
        find(corpus)
    elif task == "count":
        print(sum(1 for _ in hypotheses(corpus)))
    else:
        for entries in hypotheses(corpus):
            sys.stdout.write(
                "".join([f"{word} := {category}\n" for word, category in entries]) + "\n"
            )
