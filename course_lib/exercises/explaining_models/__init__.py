"""Explaining a model: partial dependence, Shapley values, surrogates, Lorenz curves, double lift and proxies."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
