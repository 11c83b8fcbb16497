"""Early stopping: give up after a run of rounds that do not help, and go back to the best one."""

from collections.abc import Iterator
from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, exercise, final, listed, table
from course_lib.exercises.boosting.fitted_models import draw_curves
from course_lib.exercises.recurring.inputs import HUGE, NEAR, TINY
from course_lib.reference.boosting import early_stop

COUNT_NOT_RESET = "You counted all the misses. Set the count back to zero after each new best error."
CURVES = {
    "training": [80, 61, 48, 39, 33, 28, 24, 21, 19, 17, 16, 15],
    "validation": [84, 68, 57, 58, 51, 47, 50, 49, 48, 49, 46, 50],
}


@exercise("When to stop", minutes=4, data={**CURVES, "patience": 3})
@exercise("Your stopping point", id="own_stop", minutes=3, draw=draw_curves)
def when_to_stop(ask: Ask, training: list[int], validation: list[int], patience: int) -> None:
    best, stop = early_stop(validation, patience)
    rounds = range(len(training))
    misses = [now for now in rounds[1:] if validation[now] >= min(validation[:now])]
    best_in_table = validation.index(min(validation))
    on_training = "You followed the training error, which never rises. Follow the validation error."
    ask.question(
        "Here are the mean squared errors that a boosted model would have after each round, if nothing stopped it."
        + table({"round": rounds, "training": training, "validation": validation}, sideways=True)
        + f"Use early stopping with a patience of {patience}: stop once {patience} rounds in a row have "
        f"failed to beat the best error so far. What is the last round that is run (`{ask.id}_run`), and how many "
        f"rounds does the final model keep (`{ask.id}_kept`)?"
    )

    run = ask.count(f"{ask.id}_run", stop, "Count the rounds since the best validation error so far.")
    run.mistake("best_round", best, "You gave the best round. Go on from it until the patience is used up.")
    run.mistake(
        "first_rise", misses[0], "You stopped at the first rise. Wait for as many misses in a row as the patience."
    )
    run.mistake("count_not_reset", misses[patience - 1], COUNT_NOT_RESET)
    run.mistake("one_too_many", stop + 1, "You waited for one miss too many. Stop when the count equals the patience.")
    run.mistake("training_error", rounds[-1], on_training)

    kept = ask.count(f"{ask.id}_kept", best, "Among the rounds that were run, find the least validation error.")
    kept.follows("np.argmin(errors[np.arange(errors.size) <= run])", run=run, errors=validation)
    kept.mistake("keeps_all_run", stop, "You kept every round that was run. Go back to the best one.")
    kept.mistake(
        "looks_ahead",
        best_in_table,
        "You chose the best round in the whole table. Look only at the rounds that are run.",
    )
    kept.mistake(
        "first_rise", misses[0] - 1, "You stopped at the first rise. Wait for as many misses in a row as the patience."
    )
    kept.mistake("counts_round_zero", best + 1, "You counted round 0, which has no tree. Count from round 1.")
    kept.mistake("training_error", rounds[-1], on_training)

    ask.hints(
        "Cover the table, and uncover one round at a time. Which of the two errors tells you about new data?",
        "Keep two notes: the best validation error so far, and how many rounds have passed since it. "
        "Stop when the second reaches the patience, and go back to the first.",
    )
    ask.solution(
        f"Only the validation errors matter. Round {misses[0]} is the first that fails to beat the best so far, but "
        f"round {misses[0] + 1} sets a new best and the count starts again. Round {best} reaches {validation[best]}. "
        f"The next {patience} rounds give {listed(validation[best + 1 : stop + 1])}, and none of them beats it. "
        f"So boosting stops after round {final(stop)} and keeps {final(best)} rounds. The {min(validation)} at round "
        f"{best_in_table} is never seen. A longer patience could have found it."
    )


def _errors(random: Random, pattern: str, step: float = 0.25) -> list[float]:
    """After round 0, each letter is a round: b sets a new best, m misses it, t ties with it."""
    errors = [float(random.randint(150, 200))]
    for letter in pattern:
        errors.append(min(errors) + {"b": -1, "m": 1, "t": 0}[letter] * random.randint(1, 30) * step)
    return errors


def _hidden_curves(random: Random) -> Iterator[tuple[str, list[float], int]]:
    """Each with its kind and its patience."""
    for patience in (random.randint(1, 2), random.randint(3, 4)):
        descent, stumble, stall = "b" * random.randint(1, 4), "m" * (patience - 1), "m" * patience
        patterns = {
            "errors that fall and then rise": descent + stall + "mm",
            "stumbles shorter than the patience": descent + (stumble + "b") * 3 + stall,
            "a better round that comes too late": descent + stall + "bb",
            "a tie with the best error": descent + stumble + "tbm",
            "a list that ends before the patience does": descent + stumble,
            "no round that helps": stumble * 2,
        }
        yield from ((kind, _errors(random, pattern), patience) for kind, pattern in patterns.items())
    bumpy = "b" * random.randint(1, 4) + "mbmmb"
    yield "tiny errors", [error * TINY for error in _errors(random, bumpy)], 2
    yield "huge errors", [error * HUGE for error in _errors(random, bumpy)], 2
    yield "errors that nearly tie", _errors(random, bumpy, step=NEAR), 2
    yield "an error of zero", [*_errors(random, "b" * random.randint(1, 4)), 0.0, 0.0, 1.0], 3
    yield "misses that each beat the round before", [*_errors(random, "bb"), 300.0, 250.0, 1.0], 2
    yield "a list of one number", _errors(random, ""), 1


def rounds_to_keep(errors: list[float], patience: int) -> int:
    return early_stop(errors, patience)[0]


@exercise("Early stopping", minutes=10)
def write_stop(ask: Ask) -> None:
    ask.question(
        "Write `rounds_to_keep(errors, patience)`. `errors` is a list of one or more numbers, where `errors[m]` is the "
        "validation error after m rounds, and `patience` is 1 or more. Read the list in order, and stop once "
        "`patience` rounds in a row have failed to beat the best error so far, or when the list ends. A tie does not "
        "beat it. Return the round with the best error that you saw, which may be 0."
    )
    step = "Compare each error with the best so far, not with the one before it."
    function = ask.function("rounds_to_keep", rounds_to_keep, step, Value("a whole number of rounds"))
    function.example("errors that fall and then rise", errors=[9, 6, 4, 5, 7], patience=2)
    function.example("two short stumbles", errors=[9, 6, 7, 5, 6, 4, 8], patience=2)
    function.example("a better round that comes too late", errors=[9, 6, 8, 7, 3], patience=2)
    function.example("a tie with the best error", errors=[9, 6, 6, 7], patience=3)
    function.example("no round that helps", errors=[5, 6], patience=1)
    for kind, errors, patience in _hidden_curves(ask.random):
        function.hidden(kind, errors=errors, patience=patience)

    @function.mistake(
        "looks_ahead", "You returned the best round in the whole list. Stop reading when the patience is used up."
    )
    def keep_lowest_of_all(errors: list[float], patience: int) -> int:
        return int(np.argmin(errors))

    @function.mistake(
        "keeps_all_run", "You returned the round at which boosting stops. Return the best round up to then."
    )
    def keep_last_round_run(errors: list[float], patience: int) -> int:
        best = 0
        for now in range(1, len(errors)):
            if errors[now] < errors[best]:
                best = now
            elif now - best >= patience:
                return now
        return best

    @function.mistake("tie_counts", "You counted a tie as an improvement. Compare with `<`, so that a tie is a miss.")
    def keep_latest_tie(errors: list[float], patience: int) -> int:
        best = 0
        for now in range(1, len(errors)):
            if errors[now] <= errors[best]:
                best = now
            elif now - best >= patience:
                break
        return best

    @function.mistake("count_not_reset", COUNT_NOT_RESET)
    def keep_without_resetting(errors: list[float], patience: int) -> int:
        best = misses = 0
        for now in range(1, len(errors)):
            if errors[now] < errors[best]:
                best = now
            elif (misses := misses + 1) >= patience:
                break
        return best

    @function.mistake("one_too_many", "You waited for one miss too many. Stop when the count equals the patience.")
    def keep_after_extra_round(errors: list[float], patience: int) -> int:
        best = 0
        for now in range(1, len(errors)):
            if errors[now] < errors[best]:
                best = now
            elif now - best > patience:
                break
        return best

    ask.hints(
        "Remember one thing as you go: the number of the best round so far. It begins at 0.",
        "The current round minus the best round is the number of misses in a row. Leave the loop when it reaches "
        "the patience.",
    )
    ask.solution(
        "Remember the best round so far. The distance from it to the current round counts the misses in a row, and "
        "falls back to zero by itself when a round is strictly better."
    )
