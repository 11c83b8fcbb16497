"""Why prune: training error and test error part ways."""

import numpy as np

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, exercise, final, listed, num, table
from course_lib.reference.cross_validation import mean_squared_error
from course_lib.reference.growing import grow, predict


@exercise(
    "Two trees meet new rows",
    minutes=4,
    data={"x": [1, 2, 3, 4], "y": [3, 7, 16, 12], "test_x": [1, 2, 3, 4], "test_y": [6, 6, 12, 15]},
)
def new_rows(ask: Ask, x: list[int], y: list[int], test_x: list[int], test_y: list[int]) -> None:
    ask.question(
        "At each of four values of $x$ we have one training row and one test row."
        + table({"$x$": x, "Training $y$": y, "Test $y$": test_y}, sideways=True)
        + "Two trees are fitted to the training rows. The full tree has a leaf for each row. The pruned tree has only "
        "the split $x \\le 2.5$. Set `new_rows_full` and `new_rows_pruned` to their **test** mean squared errors."
    )
    X, test_X = np.c_[x], np.c_[test_x]
    for name, depth, habit in [
        ("full", None, "repeats the training responses"),
        ("pruned", 1, "averages them in pairs"),
    ]:
        tree = grow(X, y, max_depth=depth)
        predictions = predict(tree, test_X)
        misses = test_y - predictions
        squares = misses**2
        training = mean_squared_error(y, predict(tree, X))
        refitted = mean_squared_error(test_y, predict(grow(test_X, test_y, max_depth=depth), test_X))

        step = "Write down the prediction for each test row, then its miss, then the square."
        error = ask.number(f"new_rows_{name}", squares.mean(), step)
        error.mistake("training_error", training, "You scored the training rows. Score the test rows.")
        error.mistake("total", squares.sum(), "You gave the total squared error. Divide by the number of test rows.")
        error.mistake(
            "refitted",
            refitted,
            "You took the leaves' means from the test rows. Take them from the training rows.",
        )
        error.mistake("not_squared", abs(misses).mean(), "You averaged the sizes of the misses. Square each one first.")
        ask.solution(
            f"The {name} tree {habit}, so it predicts {listed(predictions)}. Its squared misses are {listed(squares)}, "
            f"and their mean is {num(squares.sum())} / {len(squares)} = {final(error.value)}."
        )
    ask.solution("The tree with no training error is the worse one on new rows.")
    ask.hints(
        "A leaf predicts the mean of its training rows. The test rows do not change it.",
        "For each tree: subtract the prediction from each test y, square, and average the four squares.",
    )


@exercise("What raising alpha does", minutes=2)
def raise_alpha(ask: Ask) -> None:
    never_rises, never_falls, either = "It never rises", "It never falls", "It can fall or rise"
    wordings = {
        never_rises: ["never increases", "never goes up", "cannot rise", "falls or stays the same"],
        never_falls: ["never decreases", "never goes down", "cannot fall", "rises or stays the same"],
        either: ["can rise or fall", "fall or rise", "rise or fall", "may fall or rise", "may rise or fall", "either"],
    }
    direction = Choice(list(wordings), {wording: option for option in wordings for wording in wordings[option]})
    ask.question(
        "You grow one regression tree. Then you raise $\\alpha$, the price of a leaf, steadily from 0. You always keep "
        "the subtree with the least cost-complexity. What is certain about its training error "
        "(`raise_alpha_training`), and about its test error (`raise_alpha_test`)?"
    )
    training = ask.answer(
        "raise_alpha_training", direction, never_falls, "What does one cut do to the leaves' total Q?"
    )
    training.mistake(
        "direction_reversed",
        never_rises,
        "You described what adding leaves does. Ask whether a higher price adds or removes them.",
    )
    training.mistake(
        "confused_with_test",
        either,
        "You allowed both directions. Compare a node's Q with the total Q of its two children.",
    )

    test = ask.answer("raise_alpha_test", direction, either, "Think of the first cuts, and then of the last.")
    test.mistake(
        "pruning_always_helps",
        never_rises,
        "You said that pruning never harms. Think of a cut that removes a real pattern.",
    )
    test.mistake(
        "confused_with_training",
        never_falls,
        "You said that pruning never helps. Think of a cut that removes a split fitted to noise.",
    )
    ask.hints(
        "As alpha rises, does the tree gain leaves or lose them?",
        "Read the picture of error against leaves in section 1 from right to left.",
    )
    ask.solution(
        "A higher price only ever removes splits, and merging leaves cannot lower their total Q. Training error: "
        f"{final(never_falls)}. On new rows, removing a split that fitted noise helps, and removing one that found a "
        f"real pattern hurts. Test error: {final(either)}."
    )
