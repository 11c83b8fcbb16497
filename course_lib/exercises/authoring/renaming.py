"""A borrowed exercise under other variables, for a notebook in which its own are taken."""

import re
from collections.abc import Callable
from dataclasses import replace

from course_lib.answers import Given
from course_lib.checking.sheet import FormulaSheet
from course_lib.exercises.authoring.declaration import Declaration, FunctionExercise, Part, Text, written


def answer_names(exercise: Declaration) -> list[str]:
    return [exercise.name] if isinstance(exercise, FunctionExercise) else [part.name for part in exercise.parts]


def with_words_replaced(code: str, renames: dict[str, str]) -> str:
    """Attributes, and the ends of full ids, stay as they are."""
    return re.sub(r"(?<![\w./])\w+", lambda word: renames.get(word[0], word[0]), code)


def renamed(exercise: Declaration, names: list[str]) -> Declaration:
    """A new name must start with the old one, so that a check with its values out of order is still refused."""
    renames = {old: new for old, new in zip(answer_names(exercise), names, strict=False) if new.startswith(f"{old}_")}
    if not renames or set(renames.values()) & set(answer_names(exercise)):
        return exercise

    def in_code_spans(text: str) -> str:
        return re.sub("`[^`]+`", lambda span: with_words_replaced(span[0], renames), text)

    def reworded(text: Text) -> Callable[[Given], str]:
        return lambda given: in_code_spans(written(text, given))

    def renamed_part(part: Part) -> Part:
        def follows(given: Given) -> FormulaSheet | None:
            if not (formula := part.follows and part.follows(given)):
                return None
            return formula | {"parts": {key: renames.get(name, name) for key, name in formula["parts"].items()}}

        return replace(part, name=renames.get(part.name, part.name), follows=follows)

    hints = list(map(in_code_spans, exercise.hints))
    if isinstance(exercise, FunctionExercise):
        return replace(exercise, name=renames[exercise.name], question=in_code_spans(exercise.question), hints=hints)
    question, solution = reworded(exercise.question), reworded(exercise.solution)
    return replace(
        exercise, parts=list(map(renamed_part, exercise.parts)), question=question, solution=solution, hints=hints
    )
