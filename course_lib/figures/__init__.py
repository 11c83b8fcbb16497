"""The course's pictures. Each lesson has a module here; the drawing of trees is shared."""

from course_lib.figures.trees import draw_tree

__all__ = ["draw_tree"]
