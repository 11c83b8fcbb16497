"""Lesson 6: the bootstrap, bagging, out-of-bag error, random forests and importance."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
