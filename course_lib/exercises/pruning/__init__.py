"""Lesson 5: pruning."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
