"""Scoring a split of numbers or of classes, and searching for the best one."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
