"""A student who picks one of five options without reading the question, and the papers to try that on."""

import difflib
import math
from collections import Counter
from functools import cache
from statistics import fmean

from course_lib.checking.sheet import given_from
from course_lib.exercises.authoring.variants import draw_variants
from tests.lessons import declaration

CHANCE, PAPERS = 1 / 5, 50


def noise(tries):
    """The standard error of a blind guesser's rate of success."""
    return math.sqrt(CHANCE * (1 - CHANCE) / tries)


@cache
def papers(bank, question):
    """Each set of data, with its right letter."""
    exercise = declaration(bank, question)
    drawn = map(given_from, draw_variants(exercise, "guessing", PAPERS))
    return [(given, exercise.parts[0].answer(given)) for given in drawn]


def numbers_of(options):
    try:
        return [float(text) for text in options.values()]
    except ValueError:
        return None


@cache
def _likeness(a, b):
    return difflib.SequenceMatcher(None, a.split(), b.split()).ratio()


def scores(options):
    """For each rule, a score for each option. The rule picks the highest. In sorted options, a letter is a rank."""
    texts, values = list(options.values()), numbers_of(options)
    rules = {f"letter {letter}": [each == letter for each in options] for letter in options}
    rules["longest"], rules["shortest"] = [len(text) for text in texts], [-len(text) for text in texts]
    if values is None:
        alike = [sum(_likeness(text, other) for other in texts) for text in texts]
        return rules | {"most like the others": alike, "odd one out": [-each for each in alike]}
    gaps = [min(abs(value - other) for other in values if other != value) for value in values]
    ratios = [[other / value for other in values if value] for value in values]
    return rules | {
        "odd one out": gaps,
        "most like the others": [-gap for gap in gaps],
        "nearest the mean": [-abs(value - fmean(values)) for value in values],
        "furthest from the mean": [abs(value - fmean(values)) for value in values],
        "whole number": [value.is_integer() for value in values],
        "roundest": [sum(round(value, digits) == value for digits in range(-3, 5)) for value in values],
        "half or double another": [
            any(math.isclose(r, k, rel_tol=0.01) for r in each for k in (0.5, 2)) for each in ratios
        ],
    }


def success_rates(drawn):
    """How often each rule finds the right option. A rule that leaves several picks one of them at random."""
    wins = Counter()
    for given, right in drawn:
        for rule, scored in scores(given.options).items():
            by_letter = {letter: round(score, 9) for letter, score in zip(given.options, scored, strict=True)}
            picked = [letter for letter, score in by_letter.items() if score == max(by_letter.values())]
            wins[rule] += (right in picked) / len(picked)
    return {rule: won / len(drawn) for rule, won in wins.items()}
