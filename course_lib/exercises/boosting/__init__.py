"""Boosting for squared error: rounds, the learning rate, prediction, and when to stop."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
