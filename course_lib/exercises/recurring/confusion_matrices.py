"""Ways to misread one class's recall or precision from a confusion matrix, whose rows are the actual classes."""

from course_lib.exercises.authoring import Mistakes


def class_totals(matrix: list[list[int]], place: int) -> tuple[int, int, int]:
    """How many cases are rightly given the class, how many really are of it, and how many are predicted to be."""
    return matrix[place][place], sum(matrix[place]), sum(row[place] for row in matrix)


def class_rate_mistakes(matrix: list[list[int]], place: int) -> Mistakes:
    hits, actual, _ = class_totals(matrix, place)
    right, cases = sum(row[k] for k, row in enumerate(matrix)), sum(map(sum, matrix))
    return [
        (
            "row_total",
            hits / actual,
            "You divided by the cases that really are of this class. Divide by those predicted to be of it.",
        ),
        (
            "accuracy",
            right / cases,
            "You found the accuracy over all classes. Use only the row or the column of the class asked for.",
        ),
        (
            "over_all_rows",
            hits / cases,
            "You divided by every case in the table. Divide by the total of one row or one column.",
        ),
        (
            "share_missed",
            1 - hits / actual,
            "You found the share of this class that was missed. Start from the cases predicted correctly.",
        ),
    ]
