"""Which answers can be typed in from paper."""

from course_lib.checking.sheet import Sheet

ON_PAPER = "It is on the paper."  # stands in for an answer that cannot


def can_be_typed(sheet: Sheet) -> bool:
    """A function is written out, and a tree is drawn."""
    return "function" not in sheet and all(part["form"]["form"] != "tree" for part in sheet["parts"])
