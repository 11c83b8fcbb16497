"""Questions that describe a situation, and ask for the model or the remedy that suits it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from course_lib.answers import Label
from course_lib.exercises.authoring import Ask, Data, exercise

TARGETS = ["motor claim costs", "medical spending", "home claim costs", "travel claim costs", "repair costs"]


@dataclass(frozen=True)
class Option:
    """An option, the situations in which it is right, why it is, and what to say when it is wrongly chosen."""

    name: str
    text: str
    situations: Sequence[str]
    why: str
    message: str


MODELS = [
    Option(
        "pruned_tree",
        "One small pruned tree",
        [
            "Staff must apply the model without arithmetic, by answering a few yes-or-no questions on one page.",
            "The model must sort the customers into about six groups, each described by a short rule.",
        ],
        "A small tree is a short list of rules. The other models add up many terms or many trees.",
        "You chose one small tree, which gives a few simple rules but coarse predictions.",
    ),
    Option(
        "linear_model",
        "A linear regression",
        [
            "The response rises at a steady rate with the sum insured. The model must price sums insured that are far "
            "above any in the data.",
            "Costs have risen by about the same amount each year. The model must carry this trend into future years.",
        ],
        "A straight line continues beyond the data. Every model made of trees is flat there.",
        "You chose a linear regression, which gives each feature one straight line.",
    ),
    Option(
        "forest",
        "A random forest",
        [
            "The features interact. The trees must be fitted at the same time on separate machines, and the test error "
            "must be estimated with no held-out rows and no refitting.",
            "One deep tree has low bias, but changes greatly from sample to sample. The model must keep deep trees, "
            "and adding more of them must not cause overfitting.",
        ],
        "A forest averages deep trees that are grown separately. That lowers variance, and gives an out-of-bag error.",
        "You chose a forest, which averages many deep trees that are grown separately.",
    ),
    Option(
        "boosted_stumps",
        "Boosting with d = 1 split",
        [
            "The effects are strongly curved, in shapes that are not known. The model must be a sum of one effect for "
            "each feature, with no interactions.",
            "The regulator wants one table for each feature, whose entries are added to give the price. Several "
            "effects are U-shaped, and the model must find their shapes itself.",
        ],
        "Each tree of one split uses one feature. So their sum has one effect, of any shape, for each feature.",
        "You chose boosted stumps, which add up one curved effect for each feature.",
    ),
    Option(
        "boosted_trees",
        "Boosting with d = 2 splits",
        [
            "Many pairs of features interact, and the model must find them itself. It must be unable to express an "
            "interaction of three features.",
            "A sum of one effect for each feature fits badly, because many pairs of features interact. Each new tree "
            "should correct the errors of the trees before it.",
        ],
        "Boosting adds many small corrections. A tree of two splits can join two features, and no more than two.",
        "You chose boosted trees of two splits, which add up effects of pairs of features.",
    ),
]

REMEDIES = [
    Option(
        "prune",
        "Prune the tree, with a larger cp",
        [
            "A single tree has almost no training error. Its cross-validated error is far above that of smaller trees.",
            "A single tree has one or two rows in most leaves. It predicts new rows worse than the overall mean does.",
        ],
        "The tree has fitted noise. A higher price for each leaf removes the splits that do not pay.",
        "You chose pruning, which helps one tree that has fitted noise.",
    ),
    Option(
        "fewer_features",
        "Try fewer features at each split",
        [
            "Nearly all of 500 bagged trees split first on the same sound feature. Their predictions are highly "
            "correlated, and more trees no longer help.",
            "A forest has 1,000 trees and $m = p$. Its variance is close to that of one of its trees.",
        ],
        "Averaging cannot remove the variance that the trees share. A smaller $m$ makes them less alike.",
        "You chose a smaller m, which helps when a forest's trees are too much alike.",
    ),
    Option(
        "more_trees",
        "Add more trees to the model",
        [
            "A boosted model has $\\lambda = 0.01$ and $B = 50$. Its training and validation errors are close, and "
            "both are still falling steadily at the last round.",
            "A forest has $B = 5$. Its predictions change noticeably when it is fitted again with another random seed.",
        ],
        "The ensemble has stopped too early. Its error has not yet levelled off.",
        "You chose more trees, which help when an ensemble's error has not yet levelled off.",
    ),
    Option(
        "drop_leak",
        "Remove a feature from the data",
        [
            "A model for prices at the start of the year has a cross-validated $R^2$ of 0.96. Its most important "
            "feature is the number of bills paid during that year.",
            "A model for new quotes has an excellent test score. Its first split is on whether a claims handler was "
            "later assigned to the policy.",
        ],
        "That feature is not known when the price is set. It leaks the response, and no way of testing repairs that.",
        "You chose to remove a feature, which helps when one is not known at the time of prediction.",
    ),
    Option(
        "folds_by_person",
        "Make the folds by customer",
        [
            "Each customer has five rows, one for each year, and rows are put into folds at random. A forest scores "
            "much better in cross-validation than it later does on new customers from the same years.",
            "Most customers appear in several rows, and the folds are made row by row. The analyst needs an honest "
            "estimate of the error on customers who are not in the data.",
        ],
        "With folds by row, the model has already seen the tested customer. Keep a customer's rows in one fold.",
        "You chose folds by customer, which help when one customer's rows are on both sides of a test.",
    ),
]


def _draw_from(options: Sequence[Option]) -> Callable[[Random], Data]:
    def draw(random: Random) -> Data:
        situation = random.choice(random.choice(options).situations)
        return {"target": random.choice(TARGETS), "rows": random.randrange(10, 90, 5) * 1000, "situation": situation}

    return draw


def _choose(ask: Ask, options: Sequence[Option], target: str, rows: int, situation: str, task: str) -> None:
    right = next(option for option in options if situation in option.situations)
    ask.question(f"An analyst models {target} on {rows:,} rows. {situation}", task)
    answer = ask.answer(ask.id, Label(), right.text, "Compare each option with every sentence of the question.")
    for option in options:
        message = f"{option.message} Compare that with each sentence of the question."
        answer.mistake(option.name, None if option is right else option.text, message)
    ask.solution(right.why)


@exercise("Choose a model", minutes=2, draw=_draw_from(MODELS), options=True)
def choose_a_model(ask: Ask, target: str, rows: int, situation: str) -> None:
    _choose(ask, MODELS, target, rows, situation, "Determine which model best meets these needs.")
    ask.revise("Choosing among models", lesson="07-boosting", section=6, practice="own_row")
    ask.hints("List what the model must be able to do.", "Strike out each model that cannot do one of those things.")


@exercise("Choose a remedy", minutes=2, draw=_draw_from(REMEDIES), options=True)
def choose_a_remedy(ask: Ask, target: str, rows: int, situation: str) -> None:
    _choose(ask, REMEDIES, target, rows, situation, "Determine which step best deals with the problem.")
    ask.revise("Judging a model honestly", lesson="08-insurance-capstone", section=5, practice="own_r_squared")
    ask.hints("Decide whether the fault is in the model, in the data or in the test.", "Name what each step repairs.")
