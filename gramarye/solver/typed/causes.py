"""Putting a typed conflict into words, by finding the word that would need two categories."""

from collections import Counter
from dataclasses import replace

from gramarye.base.errors import quoted
from gramarye.encodings.setting import Setting
from gramarye.encodings.typed.forest import NO_PARSE
from gramarye.encodings.typed.problem import TypedProblem
from gramarye.grammar.sentence import Token
from gramarye.render.text import listed
from gramarye.solver.explanation import lines_text
from gramarye.solver.typed.engine import TypedEngine

_BLAMED_TOKENS = 30


def cause(engine: TypedEngine) -> str:
    """Why the sentences of an engine's problem have no grammar."""
    problem = engine.problem
    where = lines_text(problem.lines)
    if problem.negatives:
        positive = [sentence.line for sentence in problem.positives]
        negative = [sentence.line for sentence in problem.negatives]
        basis = f"that derives {lines_text(positive)}" if positive else "that the options allow"
        return f"every grammar {basis} also derives a negative example, on {lines_text(negative)}"
    if unlisted := next(filter(problem.is_unlisted, problem.positives), None):
        word, type_ = next(token for token in unlisted.tokens if not problem.allowed(token))
        return f"no listed category has the type {type_} of {quoted(word)} on {where}"
    if unreachable := [n for n, each in problem.constraints.items() if each.forest is NO_PARSE]:
        direction = problem.setting.direction
        rule = f" by {direction} application" if direction else ""
        return f"the types on {lines_text(unreachable)} cannot reach t{rule}"
    if _fits(engine, None):
        listed_too = ", listed" if problem.setting.categories else ""
        return f"{where} cannot be derived with what is known{listed_too} or assumed"
    uses = Counter(token for sentence in problem.sentences for token in sentence.tokens)
    shared = [token for token, times in uses.items() if times > 1][:_BLAMED_TOKENS]
    if blamed := [quoted(token[0]) for token in shared if _fits(engine, token)]:
        k = problem.setting.k
        many = "two categories" if k == 1 else f"more than {k} categories"
        return f"{listed(blamed, 'or')} would need {many} of one type to derive {where}"
    return f"no choice of slashes derives {where}"


def _fits(engine: TypedEngine, freed: Token | None) -> bool:
    """Whether the sentences alone have a grammar, with each use of ``freed`` a new word."""
    problem, sentences = engine.problem, []
    for sentence in problem.sentences:
        words = (
            f"{token[0]} {sentence.line} {at}" if token == freed else token[0]
            for at, token in enumerate(sentence.tokens)
        )
        sentences.append(replace(sentence, words=tuple(words)))
    corpus = replace(problem.corpus, sentences=tuple(sentences))
    alone = TypedProblem.of(
        corpus, Setting(direction=problem.setting.direction, k=problem.setting.k)
    )
    return engine.of(alone).is_consistent()
