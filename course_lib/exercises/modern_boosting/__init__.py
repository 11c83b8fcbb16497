"""Boosting for classes: AdaBoost, the log loss, XGBoost's gain, decisions, tuning, constraints and BART."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
