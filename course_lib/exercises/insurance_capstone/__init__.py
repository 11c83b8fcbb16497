"""Lesson 8: the insurance capstone."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
