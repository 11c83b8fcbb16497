"""Ways to miscount the rows that a classification leaf gets wrong."""

from collections.abc import Mapping

from course_lib.exercises.authoring import Mistakes


def error_count_mistakes(counts: Mapping[str, int]) -> Mistakes:
    rows, right, classes = sum(counts.values()), max(counts.values()), len(counts)
    runner_up, rarest = (sorted(counts.values())[-2], min(counts.values())) if classes > 2 else (None, None)
    return [
        ("counts_correct", right, "That counts the rows that the leaf gets right."),
        ("leaf_size", rows, "That is every row in the leaf. Those of the predicted class are not errors."),
        ("runner_up_only", runner_up, "That counts only the runner-up class. Every other class is wrong too."),
        ("rarest_only", rarest, "That counts only the rarest class. Every class but the predicted one is wrong."),
        ("error_rate", (rows - right) / rows, "That is the share of rows that are wrong. The question asks how many."),
        ("accuracy", right / rows, "That is the share of rows that are right. The question asks how many are wrong."),
        ("classes_minus_1", classes - 1, "That counts the losing classes. Count their rows."),
        ("number_of_classes", classes, "That counts the classes. Count rows."),
    ]


def in_every_node(*nodes: Mistakes) -> Mistakes:
    """The same mistake made in each node, with the results added up."""
    added: Mistakes = []
    for same in zip(*nodes, strict=True):
        values = [value for _, value, _ in same]
        added.append((same[0][0], None if None in values else sum(values), same[0][2]))
    return added
