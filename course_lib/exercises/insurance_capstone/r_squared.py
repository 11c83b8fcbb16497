"""R² on test rows, and choosing a model by it."""

from random import Random

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.insurance_capstone.wording import DIGITS
from course_lib.reference.impurity import mean, sum_of_squares


@exercise("Which score counts?", minutes=2)
def choose_model(ask: Ask) -> None:
    models = list("PQRS")
    named = Choice(models, {f"model {model}": model for model in models})
    scores = {
        "Model": models,
        "Training rows": ["0.12", "0.98", "0.24", "0.71"],
        "Folds by row": ["0.11", "-0.20", "0.18", "0.26"],
        "Folds by person": ["0.11", "-0.65", "0.16", "0.09"],
    }
    ask.question(
        "Four models were fitted to data with several years for each person. These are their values of $R^2$. "
        "The last two columns come from cross-validation. Folds by person keep all of a person's rows together."
        + table(scores)
        + "Set `choose_best` to the model that scores best for new customers. Set `choose_flat` to the one that "
        "would serve them worse than predicting the overall mean for everybody."
    )
    best = ask.answer("choose_best", named, "R", "Which column scores people whom the model never met?")
    best.mistake(
        "by_row",
        "S",
        "You chose the best with folds by row, which reward recognising a person. Use the scores on new people.",
    )
    best.mistake(
        "by_training", "Q", "You chose the best on training rows, which reward memory. Use the scores on new people."
    )
    best.mistake(
        "smallest_gap",
        "P",
        "You chose the model whose scores change least. Choose the one that predicts new people best.",
    )
    flat = ask.answer("choose_flat", named, "Q", "What R² does predicting the mean earn?")
    flat.mistake(
        "lowest_training",
        "P",
        "You chose the lowest on training rows. Compare the scores on new people with the mean's score.",
    )
    flat.mistake(
        "small_positive",
        "S",
        "You chose an overfitted model that still beats the mean. Work out the R² of predicting the mean.",
    )
    ask.hints("A new customer has no rows in the training data.", "Predicting the mean for everybody gives $R^2 = 0$.")
    ask.solution(
        f"Only folds by person imitate a new customer, and there {final(best.value)} is highest. Predicting the mean "
        f"scores 0, and {final(flat.value)} is below that. S wins by row only because it recognises people."
    )


def _draw_predictions(random: Random) -> Data | None:
    actual, predicted = random.sample(range(1, 9), 5), random.choices(range(2, 8), k=5)
    squared = sum((a - p) ** 2 for a, p in zip(actual, predicted, strict=True))
    is_usable = sum(actual) % 5 == 0 and 0 < squared < 1.6 * sum_of_squares(actual)
    return {"actual": actual, "predicted": predicted} if is_usable else None


@exercise("Better than the mean?", minutes=4, draw=_draw_predictions)
def own_r_squared(ask: Ask, actual: list[int], predicted: list[int]) -> None:
    errors = [a - p for a, p in zip(actual, predicted, strict=True)]
    squared, q, q_predicted = sum(error**2 for error in errors), sum_of_squares(actual), sum_of_squares(predicted)
    r_squared = 1 - squared / q
    unsigned = -r_squared if r_squared < 0 else None
    wrong_q = 1 - squared / q_predicted if q_predicted else None
    ask.question(
        "A model predicts log spending for five test rows."
        + table({"Actual": actual, "Predicted": predicted}, sideways=True)
        + "Set `own_r2` to its $R^2$ on these rows, measured against their own mean. $R^2$ is the share of the "
        f"mean's squared error that the model removes. {DIGITS}"
    )
    r2 = ask.number("own_r2", r_squared, "Compare the model's squared error with Q of the actual values.")
    r2.mistake(
        "share_left", 1 - r_squared, "You gave the share of Q that the model leaves. Give the share that it removes."
    )
    r2.mistake("sign_dropped", unsigned, "You dropped the sign. Keep it, since R² can be negative on test rows.")
    r2.mistake(
        "unsquared", 1 - sum(map(abs, errors)) / q, "You added the sizes of the model's errors. Square each one first."
    )
    r2.mistake("q_of_predictions", wrong_q, "You divided by Q of the predictions. Divide by Q of the actual values.")
    ask.hints(
        "You need two sums of squares: actual minus predicted, and actual minus the mean of the actual values.",
        "$R^2$ is 1 minus the first sum over the second.",
    )
    ask.solution(
        f"The errors are {listed(errors)}, and their squares add to {squared}. The actual values have mean "
        f"{num(mean(actual))} and $Q$ = {num(q)}. So $R^2$ = 1 - {squared}/{num(q)} = {final(r_squared)}."
    )
