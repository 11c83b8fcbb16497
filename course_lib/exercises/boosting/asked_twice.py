"""Three questions that are asked on fixed numbers and again on the student's own. `source` is `data` or `draw`."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

from course_lib.answers import Count, Given, ListOf, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.reference.boosting import early_stop
from course_lib.reference.growing import predict_row
from course_lib.reference.impurity import mean
from course_lib.tree import Leaf, Tree

TWO_SIDES = "a list of two numbers: [True side, False side]"


def added(values: Sequence[float]) -> str:
    """A sum as one would write it: 3 - 2 + 5."""
    return " + ".join(map(num, values)).replace("+ -", "- ")


def bracketed(value: float) -> str:
    return f"({num(value)})" if value < 0 else num(value)


def sides(x: Sequence[float], values: Sequence[float], threshold: float) -> tuple[list[float], list[float]]:
    rows = list(zip(x, values, strict=True))
    return [value for at, value in rows if at <= threshold], [value for at, value in rows if at > threshold]


def one_round(id: str, title: str, **source: Any) -> Exercise:
    """The data are `x`, `y`, `threshold` and `rate`."""

    def residuals(g: Given) -> list[float]:
        start = mean(g.y)
        return [value - start for value in g.y]

    def leaves(g: Given) -> list[float]:
        return [mean(side) for side in sides(g.x, residuals(g), g.threshold)]

    def each_leaf(method: Callable[[float, float, float], float]) -> Callable[[Given], list[float]]:
        return lambda g: [method(mean(g.y), g.rate, leaf) for leaf in leaves(g)]

    updated = each_leaf(lambda start, rate, leaf: start + rate * leaf)

    def solution(g: Given) -> str:
        start, (left, right) = mean(g.y), sides(g.x, residuals(g), g.threshold)
        steps = " and ".join(f"{num(start)} + {g.rate} × {bracketed(leaf)}" for leaf in leaves(g))
        return (
            f"Start at the mean: {sum(g.y)} / {len(g.y)} = {final(start)}. Subtract it from each response to get the "
            f"residuals: {listed(residuals(g))}.\n\nEach leaf holds its mean residual: ({added(left)}) / {len(left)} "
            f"on the True side and ({added(right)}) / {len(right)} on the False side, which is {final(leaves(g))}."
            f"\n\nShrink each and add it to the start: {steps} give {final(updated(g))}."
        )

    return Exercise(
        id=id,
        title=title,
        question=lambda g: (
            f"Boost for squared error on these rows, starting from the best constant, with learning rate {g.rate}."
            + table({"x": g.x, "y": g.y}, sideways=True)
            + f"The first stump tests `x <= {g.threshold}`. Give the starting prediction (`{id}_start`), the stump's "
            f"two leaf values before shrinking (`{id}_leaves`), and the prediction on each side after this round "
            f"(`{id}_after`). In each list the True side comes first."
        ),
        parts=[
            Part(f"{id}_start", Number(), lambda g: mean(g.y), "Which constant has the least squared error?", [
                Mistake("zero", "Some books start at zero. This course starts at the best constant.", lambda g: 0),
                Mistake("median", "That is the median. Squared error asks for another centre.", lambda g: median(g.y)),
                Mistake("start_shrunk", "That is what shrinking the start gives. Only the trees are shrunk.",
                        lambda g: g.rate * mean(g.y)),
            ]),
            Part(f"{id}_leaves", ListOf(Number()), leaves, "Average y minus the start, on each side of the test.", [
                Mistake("fits_responses", "Those are the means of the responses. The stump is fitted to residuals.",
                        each_leaf(lambda start, rate, leaf: start + leaf)),
                Mistake("sign_reversed", "That is what prediction minus response gives. Subtract the other way round.",
                        each_leaf(lambda start, rate, leaf: -leaf)),
                Mistake("already_shrunk", "Those are already multiplied by the learning rate.",
                        each_leaf(lambda start, rate, leaf: rate * leaf)),
                Mistake("totals", "Those are the totals of the residuals. A leaf holds their mean.",
                        lambda g: [sum(side) for side in sides(g.x, residuals(g), g.threshold)]),
            ], note=TWO_SIDES),
            Part(f"{id}_after", ListOf(Number()), updated, "Shrink the leaf value, then add it to the start.", [
                Mistake("no_shrinkage", "That is what adding the whole leaf value gives. Use the learning rate.",
                        each_leaf(lambda start, rate, leaf: start + leaf)),
                Mistake("start_left_out", "Those are the corrections alone. Add them to the old prediction.",
                        each_leaf(lambda start, rate, leaf: rate * leaf)),
                Mistake("start_shrunk", "That is what shrinking the start as well as the tree gives.",
                        each_leaf(lambda start, rate, leaf: rate * (start + leaf))),
                Mistake("subtracted", "That moves each prediction away from its rows. Check the signs.",
                        each_leaf(lambda start, rate, leaf: start - rate * leaf)),
                Mistake("adds_responses", "That is what adding a stump fitted to y, not to the residuals, gives.",
                        each_leaf(lambda start, rate, leaf: start + rate * (start + leaf))),
            ], note=TWO_SIDES),
        ],
        hints=[
            "Before there is any tree, the model is a single leaf that holds every row. What does that leaf predict?",
            "Write a row of residuals, y minus the start, under the table. The stump sees only x and that row.",
            "A leaf value is the mean residual on its side. The new prediction is start + rate × leaf value.",
        ],
        solution=solution,
        **source,
    )  # fmt: skip


def written_out(tree: Tree, indent: int = 0) -> str:
    """A tree in the course's notation, with a line for each branch unless it is a stump."""
    if isinstance(tree, Leaf) or (isinstance(tree.true, Leaf) and isinstance(tree.false, Leaf)):
        return repr(tree)
    margin = " " * (indent + 6)
    return (
        f"Split('{tree.feature} <= {num(tree.threshold)}',\n"
        f"{margin}true={written_out(tree.true, indent + 11)},\n"
        f"{margin}false={written_out(tree.false, indent + 12)})"
    )


def model_text(g: Given) -> str:
    trees = "\n".join(f"tree {number}: {written_out(tree, indent=8)}" for number, tree in enumerate(g.trees, 1))
    return (
        f"A boosted model starts at {g.start} and has learning rate {g.rate}. These are its trees, with their leaf "
        f"values before shrinking.\n\n```text\n{trees}\n```\n\n"
    )


def one_row(id: str, title: str, **source: Any) -> Exercise:
    """The data are `start`, `rate`, `trees` and `row`, which lies on one of the thresholds."""

    def leaves(g: Given, nudge: float = 0) -> list[float]:
        row = {feature: value + nudge for feature, value in g.row.items()}
        return [predict_row(tree, row) for tree in g.trees]

    def prediction(g: Given, nudge: float = 0) -> float:
        return g.start + g.rate * sum(leaves(g, nudge))

    def route(tree: Tree, row: dict[Any, float]) -> str:
        if isinstance(tree, Leaf):
            return f"so the leaf is {num(tree.prediction)}"
        passes = row[tree.feature] <= tree.threshold
        onward = route(tree.true if passes else tree.false, row)
        return f"`{tree.feature} <= {num(tree.threshold)}` is {passes}, {onward}"

    strict = "That is what sending a value equal to the threshold to the False side gives. The test is `<=`."
    return Exercise(
        id=id,
        title=title,
        question=lambda g: (
            f"{model_text(g)}A new row has {' and '.join(f'{name} = {value}' for name, value in g.row.items())}. "
            f"List the leaf value that it reaches in each tree, in order (`{id}_leaves`), and give the model's "
            f"prediction (`{id}_prediction`)."
        ),
        parts=[
            Part(f"{id}_leaves", ListOf(Number()), leaves, "Send the same row down each tree from its root.", [
                Mistake("strict_test", strict, lambda g: leaves(g, nudge=0.01)),
                Mistake("already_shrunk", "Those are already multiplied by the learning rate.",
                        lambda g: [g.rate * leaf for leaf in leaves(g)]),
            ], note="a list of three numbers, one for each tree"),
            Part(f"{id}_prediction", Number(), prediction, "Add the leaves, shrink the total, add the start.", [
                Mistake("no_shrinkage", "That is what adding the whole leaf values gives. Use the learning rate.",
                        lambda g: g.start + sum(leaves(g))),
                Mistake("start_left_out", "That is the total correction. It corrects the starting prediction.",
                        lambda g: g.rate * sum(leaves(g))),
                Mistake("averaged", "That is what averaging the trees gives, as a forest would. Boosting adds them.",
                        lambda g: g.start + g.rate * mean(leaves(g))),
                Mistake("strict_test", strict, lambda g: prediction(g, nudge=0.01)),
                Mistake("last_tree_only", "That uses only the last tree. Every earlier correction still stands.",
                        lambda g: g.start + g.rate * leaves(g)[-1]),
                Mistake("start_shrunk", "That is what shrinking the start as well as the trees gives.",
                        lambda g: g.rate * (g.start + sum(leaves(g)))),
                Mistake("rate_compounded", "That shrinks each tree more than the one before. All get the same rate.",
                        lambda g: g.start + sum(g.rate**m * leaf for m, leaf in enumerate(leaves(g), 1))),
            ]),
        ],
        hints=[
            "Every tree sees the same row, unchanged, and gives it one leaf value. Take care where a value equals "
            "a threshold.",
            "The prediction is start + rate × (the sum of the leaf values).",
        ],
        solution=lambda g: (
            "".join(f"- Tree {number}: {route(tree, g.row)}.\n" for number, tree in enumerate(g.trees, 1))
            + f"\nThe leaves are {final(leaves(g))}, and the prediction is "
            f"{g.start} + {g.rate} × ({added(leaves(g))}) = {final(prediction(g))}."
        ),
        **source,
    )  # fmt: skip


def stopping(id: str, title: str, **source: Any) -> Exercise:
    """The data are the `training` and `validation` errors from round 0 on, and the `patience`."""

    def kept(g: Given) -> int:
        return early_stop(g.validation, g.patience)[0]

    def run(g: Given) -> int:
        return early_stop(g.validation, g.patience)[1]

    def misses(g: Given) -> list[int]:
        return [m for m in range(1, len(g.validation)) if g.validation[m] >= min(g.validation[:m])]

    def solution(g: Given) -> str:
        first, lowest = misses(g)[0], min(g.validation)
        return (
            f"Only the validation errors matter. Round {first} is the first that fails to beat the best so far, but "
            f"round {first + 1} sets a new best and the count starts again. Round {kept(g)} reaches "
            f"{g.validation[kept(g)]}. The next {g.patience} rounds give "
            f"{listed(g.validation[kept(g) + 1 : run(g) + 1])}, and none of them beats it. So boosting stops after "
            f"round {final(run(g))} and keeps {final(kept(g))} rounds. The {lowest} at round "
            f"{g.validation.index(lowest)} is never seen: that is the price of a short patience."
        )

    on_training = "That is where the training error leads, and it always asks for more. Watch the validation error."
    return Exercise(
        id=id,
        title=title,
        question=lambda g: (
            "Here are the mean squared errors that a boosted model would have after each round, if nothing stopped it."
            + table({"round": range(len(g.training)), "training": g.training, "validation": g.validation}, True)
            + f"Use early stopping with a patience of {g.patience}: stop once {g.patience} rounds in a row have "
            f"failed to beat the best error so far. What is the last round that is run (`{id}_run`), and how many "
            f"rounds does the final model keep (`{id}_kept`)?"
        ),
        parts=[
            Part(f"{id}_run", Count(), run, "Count the rounds since the best validation error so far.", [
                Mistake("best_round", "At that round nobody can know yet that it is time to stop.", kept),
                Mistake("first_rise", "That stops at the first rise. Patience allows more than one miss.",
                        lambda g: misses(g)[0]),
                Mistake("count_not_reset", "That counts all the misses. A new best sets the count back to zero.",
                        lambda g: misses(g)[g.patience - 1]),
                Mistake("one_too_many", "That waits for more misses than the patience allows.", lambda g: run(g) + 1),
                Mistake("training_error", on_training, lambda g: len(g.training) - 1),
            ]),
            Part(f"{id}_kept", Count(), kept, "Among the rounds that were run, find the least validation error.", [
                Mistake("keeps_all_run", "That keeps the rounds that failed to help. They are thrown away.", run),
                Mistake("looks_ahead", "That round is the best in the table, but boosting stops before it.",
                        lambda g: g.validation.index(min(g.validation))),
                Mistake("first_rise", "That gives up at the first rise. Patience allows more than one miss.",
                        lambda g: misses(g)[0] - 1),
                Mistake("counts_round_zero", "That is what counting round 0 gives. It is the start, with no tree.",
                        lambda g: kept(g) + 1),
                Mistake("training_error", on_training, lambda g: len(g.training) - 1),
            ]),
        ],
        hints=[
            "Cover the table, and uncover one round at a time. Which of the two errors speaks for new data?",
            "Keep two notes: the best validation error so far, and how many rounds have passed since it. "
            "Stop when the second reaches the patience, and go back to the first.",
        ],
        solution=solution,
        **source,
    )  # fmt: skip
