"""Lesson 5: pruning."""

from course_lib.exercises.pruning import fixed, functions, own_numbers

EXERCISES = [*fixed.EXERCISES, *own_numbers.EXERCISES, *functions.EXERCISES]
