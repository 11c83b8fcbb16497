"""The exercises of 06-forests."""

from course_lib.exercises.forests import fixed, functions, own_bagging, own_forests

EXERCISES = [*fixed.EXERCISES, *own_bagging.EXERCISES, *own_forests.EXERCISES, *functions.EXERCISES]
