"""The mock exam: thirty five-option questions. Their titles name no topic: recognising it is part of the test."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
