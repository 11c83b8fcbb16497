"""Ways to get expected spending wrong, from a chance of any spending and a model of log spending."""

from course_lib.exercises.authoring import Mistakes


def expected_spending_mistakes(chance: float, typical: float, factor: float) -> Mistakes:
    """`typical` is exp of the predicted log, and `factor` the smearing factor."""
    expected, percent = chance * typical * factor, 100 * chance
    return [
        (
            "no_chance",
            typical * factor,
            "You found the mean bill when there is one. Multiply it by the chance of any spending.",
        ),
        (
            "no_smearing",
            chance * typical,
            "You left out the smearing factor. Multiply by it to turn a typical bill into a mean bill.",
        ),
        (
            "exp_alone",
            typical,
            "You stopped at exp of the prediction, which is a typical bill. Multiply it by the smearing factor and by "
            "the chance of any spending.",
        ),
        (
            "chance_of_none",
            expected * (100 - percent) / percent,
            "You used the chance of no spending. Use the chance of some spending.",
        ),
    ]
