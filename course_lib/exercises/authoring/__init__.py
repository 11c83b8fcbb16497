"""What an author needs to declare an exercise."""

from course_lib.exercises.authoring.ask import Answer, Ask, Function, Mistakes
from course_lib.exercises.authoring.declaration import AnyOf, Case, Exercise, FunctionExercise, Mistake, Part
from course_lib.exercises.authoring.multiple_choice import multiple_choice, offer_between
from course_lib.exercises.authoring.text import final, listed, num, table
from course_lib.exercises.authoring.worked import Data, exercise

__all__ = [
    "Answer",
    "AnyOf",
    "Ask",
    "Case",
    "Data",
    "Exercise",
    "Function",
    "FunctionExercise",
    "Mistake",
    "Mistakes",
    "Part",
    "exercise",
    "final",
    "listed",
    "multiple_choice",
    "num",
    "offer_between",
    "table",
]
