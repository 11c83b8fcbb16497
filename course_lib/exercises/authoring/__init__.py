"""What an author needs to declare an exercise."""

from course_lib.exercises.authoring.declaration import AnyOf, Case, Exercise, FunctionExercise, Mistake, Part
from course_lib.exercises.authoring.multiple_choice import multiple_choice
from course_lib.exercises.authoring.text import final, listed, num, table

__all__ = [
    "AnyOf", "Case", "Exercise", "FunctionExercise", "Mistake", "Part", "final", "listed", "multiple_choice",
    "num", "table",
]  # fmt: skip
