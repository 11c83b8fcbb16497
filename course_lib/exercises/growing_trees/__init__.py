"""Lesson 4: growing a tree greedily, stopping it, and judging its predictions."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
