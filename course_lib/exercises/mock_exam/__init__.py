"""The mock exam: thirty five-option questions, with the eight lessons mixed."""

from course_lib.exercises.mock_exam import (
    boosting,
    choosing_splits,
    forests,
    growing_trees,
    insurance,
    node_impurity,
    pruning,
    tree_structure,
)

LESSONS = [tree_structure, node_impurity, choosing_splits, growing_trees, pruning, forests, boosting, insurance]
EXERCISES = sorted((each for lesson in LESSONS for each in lesson.QUESTIONS), key=lambda exercise: exercise.id)
