"""Lesson 1: the parts of a tree, how to read one, and how one is built, overfitted and pruned."""

from course_lib.exercises.tree_structure import (
    building,
    functions,
    geometry,
    naming,
    own_leaves,
    own_trees,
    reading,
    review,
    together,
)

EXERCISES = [
    *naming.EXERCISES,
    *reading.EXERCISES,
    *geometry.EXERCISES,
    *building.EXERCISES,
    *together.EXERCISES,
    *review.EXERCISES,
    *own_leaves.EXERCISES,
    *own_trees.EXERCISES,
    *functions.EXERCISES,
]
