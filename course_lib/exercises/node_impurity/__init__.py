"""The exercises of lesson 2: the within-node sum of squares."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
