"""Choosing settings without letting the test rows take part."""

import numpy as np

from course_lib.answers import YesNo
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table

PLANS = [
    (
        "The number of rounds is chosen by early stopping on the test rows.",
        True,
        "You accepted early stopping on the test rows. The number of rounds is a setting, so ask which rows chose it.",
        "The test rows chose the number of rounds.",
    ),
    (
        "A region's share of expensive years is worked out from all the rows, and is used as a feature. The test "
        "people are set aside after that.",
        True,
        "You accepted a feature that was made before the split. Ask whose responses went into it.",
        "Each test row's own response went into one of its features.",
    ),
    (
        "The test people are set aside first. Two hundred settings are compared by cross-validation on the other "
        "people. The best is refitted on all those other people, and is scored once on the test rows.",
        False,
        "You rejected a large search. Ask whether the test rows took any part in it.",
        "The search makes the best cross-validated loss too low, but the test rows took no part in it.",
    ),
]


@exercise("Find the leak", minutes=3)
def find_the_leak(ask: Ask) -> None:
    ask.question(
        "A model predicts who will have an expensive year. Each plan ends by reporting the model's loss on test rows. "
        "For each plan, do the test rows' responses leak into the model or its settings? Answer yes or no."
    )
    for number, (plan, leaks, message, why) in enumerate(PLANS, 1):
        right, wrong = ("yes", "no") if leaks else ("no", "yes")
        ask.question(f"**Plan {number}** (`find_the_leak_{number}`). {plan}")
        answer = ask.answer(f"find_the_leak_{number}", YesNo(), right, "Where are the test rows' responses used?")
        answer.mistake("misses_the_leak" if leaks else "sees_a_leak", wrong, message)
        ask.solution(f"Plan {number}: {final(right)}. {why}")
    ask.hints(
        "Imagine that the test rows' responses were changed. Could the fitted model be different?",
        "A leak can pass through a setting or a feature, as well as through the fit itself.",
    )


@exercise(
    "Choose, then report",
    minutes=4,
    data={
        "depths": [1, 2, 4],
        "training": [0.33, 0.3, 0.21],
        "folds": [[0.35, 0.33, 0.34], [0.33, 0.31, 0.32], [0.37, 0.29, 0.33]],
        "test": [0.352, 0.338, 0.331],
    },
)
def choose_and_report(
    ask: Ask, depths: list[int], training: list[float], folds: list[list[float]], test: list[float]
) -> None:
    means = np.mean(folds, axis=1)
    best, fits = int(means.argmin()), np.size(folds) + 1
    columns: Data = {"depth": depths, "training rows": training}
    columns |= {f"fold {number}": losses for number, losses in enumerate(zip(*folds, strict=True), 1)}
    ask.question(
        "Three depths are compared by cross-validation, with three folds of equal size. The table gives mean log "
        "losses. Somebody has also scored every depth on the test rows."
        + table(columns | {"test rows": test})
        + "Which depth should be chosen (`choose_and_report_depth`)? Which loss "
        "should be reported as that model's loss on new rows (`choose_and_report_loss`)? How many models must be "
        "fitted to run this cross-validation and then make the final model (`choose_and_report_fits`)?"
    )
    depth = ask.count("choose_and_report_depth", depths[best], "Compare the means of the three folds.")
    message = "You chose by the training rows, the test rows or a single fold. Use the mean of the folds."
    depth.mistake("wrong_rows", depths[int(np.argmin(test))], message)
    loss = ask.number("choose_and_report_loss", test[best], "Which rows took no part in the fit or in the choice?")
    message = "You reported the loss that made the choice, which tends to be too low. Use rows that took no part."
    loss.mistake("winning_mean", means[best], message)
    loss.mistake(
        "best_test", min(test), "You took the lowest test loss. Report that of the depth that the folds chose."
    )
    loss.mistake("training", training[best], "You reported the training loss. Use rows that the model has not seen.")
    count = ask.count("choose_and_report_fits", fits, "Count a fit for each depth and fold. What is fitted after that?")
    count.mistake("no_refit", fits - 1, "You counted the cross-validation only. Add the final model.")
    count.mistake("refits_all", fits + len(depths) - 1, "You refitted every depth. Only the chosen one is needed.")
    count.mistake("one_for_each", len(depths) + 1, "You counted one fit for each depth. Each fold needs its own fit.")
    ask.hints(
        "Each kind of row has one job: to fit, to choose, or to report.",
        "The final model uses the chosen depth, and is fitted to all the training rows.",
    )
    ask.solution(
        f"The means of the folds are {listed(means)}. The lowest is at depth {final(depths[best])}.",
        f"Report that depth's test loss, {final(test[best])}. Another depth has a lower test loss. But if we changed "
        "to it, the test rows would have made the choice, and no rows would be left for a fair report.",
        f"There are {len(depths)} × {len(folds[0])} fits for the folds, and one final fit: {final(fits)}.",
    )
