"""Lesson 1: the parts of a tree, how to read one, and how one is built, overfitted and pruned."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
