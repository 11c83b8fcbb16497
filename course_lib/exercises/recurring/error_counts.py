"""Ways to miscount the rows that a classification leaf gets wrong."""

from collections.abc import Mapping

from course_lib.exercises.authoring import Mistakes


def error_count_mistakes(counts: Mapping[str, int]) -> Mistakes:
    rows, right, classes = sum(counts.values()), max(counts.values()), len(counts)
    runner_up, rarest = (sorted(counts.values())[-2], min(counts.values())) if classes > 2 else (None, None)
    return [
        ("counts_correct", right, "You counted the rows that are right. Count those that are wrong."),
        ("leaf_size", rows, "You counted every row. Leave out the rows of the predicted class."),
        (
            "runner_up_only",
            runner_up,
            "You counted only the second largest class. Count every class that is not predicted.",
        ),
        ("rarest_only", rarest, "You counted only the rarest class. Count every class that is not predicted."),
        (
            "error_rate",
            (rows - right) / rows,
            "You gave the error rate, which is a share. Give the number of rows that are wrong.",
        ),
        ("accuracy", right / rows, "You gave the share of rows that are right. Give the number that are wrong."),
        ("classes_minus_1", classes - 1, "You counted the classes that are not predicted. Count their rows."),
        ("number_of_classes", classes, "You counted the classes. Count the rows that are wrong."),
    ]


def in_every_node(*nodes: Mistakes) -> Mistakes:
    """The same mistake made in each node, with the results added up."""
    added: Mistakes = []
    for same in zip(*nodes, strict=True):
        values = [value for _, value, _ in same]
        added.append((same[0][0], None if None in values else sum(values), same[0][2]))
    return added
