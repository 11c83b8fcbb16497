"""Ways to get expected spending wrong, from a chance of any spending and a model of log spending."""

from course_lib.exercises.authoring import Mistakes


def expected_spending_mistakes(chance: float, typical: float, factor: float) -> Mistakes:
    """`typical` is exp of the predicted log, and `factor` the smearing factor."""
    expected, percent = chance * typical * factor, 100 * chance
    return [
        ("no_chance", typical * factor, "That is the customer's mean bill if there is one. There may be none."),
        ("no_smearing", chance * typical, "That leaves out the smearing factor."),
        ("exp_alone", typical, "That is exp of the prediction: a typical bill, not expected spending."),
        ("chance_of_none", expected * (100 - percent) / percent, "That uses the chance of no spending."),
    ]
