"""Claim frequency: exposure, Poisson deviance, credibility, offsets, boosting for counts, and the pure premium."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
