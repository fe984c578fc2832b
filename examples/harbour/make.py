"""Write a small synthetic treebank: python examples/harbour/make.py examples/harbour

Whether a prepositional phrase goes with the verb or the noun depends on the preposition, and
modifiers pile up into flat rules, so the parsers and the societies have something to learn.
"""

import random
import sys
from pathlib import Path

WORDS = {
    "DT": "the a every",
    "JJ": "old red heavy small wet empty",
    "NN": "ferry pilot crate harbour tide crane captain rope",
    "NNP": "Dover Calais Bergen",
    "PRP": "she they we",
    "VBD": "carried saw lifted loaded missed",
    "RB": "slowly again early",
}


def word(chance, tag):
    return f"({tag} {chance.choice(WORDS[tag].split())})"


def noun_phrase(chance, depth=0):
    if chance.random() < 0.25:
        return f"(NP {word(chance, chance.choice(['PRP', 'NNP']))})"
    tags = ["DT"]
    while chance.random() < 0.45:
        tags.append(chance.choice(["JJ", "JJ", "NN", "NNP"]))
    phrase = f"(NP {' '.join(word(chance, tag) for tag in [*tags, 'NN'])})"
    if depth < 2 and chance.random() < 0.25:
        return f"(NP {phrase} (PP (IN of) {noun_phrase(chance, depth + 1)}))"
    return phrase


def sentence(chance):
    parts = [word(chance, "VBD"), noun_phrase(chance)]
    while chance.random() < 0.35:
        preposition = f"(IN {chance.choice(['at', 'after'])})"
        adjuncts = f"(PP {preposition} {noun_phrase(chance, 1)})", f"(ADVP {word(chance, 'RB')})"
        parts.append(chance.choice(adjuncts))
    return f"(ROOT (S {noun_phrase(chance)} (VP {' '.join(parts)}) (. .)))"


def trees(count, seed):
    chance = random.Random(seed)
    return [sentence(chance) for _ in range(count)]


if __name__ == "__main__":
    for seed, (name, count) in enumerate({"train": 120, "dev": 30, "test": 30}.items()):
        Path(sys.argv[1], f"{name}.mrg").write_text("\n".join(trees(count, seed)) + "\n")
