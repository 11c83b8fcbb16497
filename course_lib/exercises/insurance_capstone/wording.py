"""Words and definitions that several of this lesson's questions need."""

DIGITS = "Give a fraction or four significant digits."
DATA = (
    "After `from course_lib.data import rand`, `data = rand.load()` is a dictionary with an array for each column of "
    "the RAND health insurance data. A row is one year of one person."
)
ROWS = (
    "Fit on `data`, with any library. `rows` is a dictionary of the same kind, for other years. It has no `spending`, "
    "and your predictions must not depend on its `person`, `visits`, `admissions` or `drug_spending`. "
    "`rand.matrix(rows, rand.FACTORS)` puts the eleven rating factors side by side."
)
LIFT = (
    "The top fifth is the fifth of the rows with the highest predictions. Its lift is its mean actual spending, "
    "divided by that of all the rows. The balance is the predicted total divided by the actual total."
)
RATES = (
    "The true positive rate is the share of the high-cost rows that are flagged. The false positive rate is the share "
    "of the other rows that are flagged."
)
AUC = "The AUC is the area under the ROC curve."
SMEARING = "The smearing factor is the number that corrects exp of a predicted log to a mean bill."
