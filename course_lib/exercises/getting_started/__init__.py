"""Three exercises without marks, on which to learn how questions, checks and hints work."""

EXERCISES: list = []  # for any that are built as an Exercise or a FunctionExercise, without @exercise
