"""Check your understanding: the same numbers for everybody."""

import math
import statistics
from collections.abc import Sequence

import numpy as np

from course_lib.answers import Choice, Count, Given, Label, ListOf, Number
from course_lib.exercises.authoring import AnyOf, Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.forests.mistakes import variance_mistakes
from course_lib.reference import forests
from course_lib.reference.impurity import mean


def _choice(name: str, right: str, place: int, wrong: Sequence[tuple[str, str, str]], step: str) -> Part:
    """`wrong` holds each wrong option's name, words and message. The right one goes in at `place`."""

    def picks(name: str, option: str, message: str) -> Mistake:
        return Mistake(name, message, lambda given: option)

    options = [option for _, option, _ in wrong]
    options.insert(place, right)
    return Part(name, Choice(options), lambda given: right, step, [picks(*each) for each in wrong])


def _votes(given: Given) -> list[str]:
    return ["Renew" if share > 0.5 else "Leave" for share in given.shares]


two_votes = Exercise(
    id="two_votes",
    title="Two ways to vote",
    data={"shares": [0.6, 0.1, 0.7, 0.2, 0.6]},
    question=lambda g: (
        "Five trees predict whether a customer will `Renew` or `Leave`. In the leaf that this customer reaches, "
        f"the share of training rows that renewed is {listed(g.shares)} in the five trees.\n\n"
        "Which class wins if each tree casts one vote (`vote_winner`)? What probability of `Renew` does the forest "
        "give if it averages the shares (`vote_probability`)?"
    ),
    parts=[
        Part("vote_winner", Label(), lambda g: forests.combine(_votes(g)), "Write down each tree's own class first.",
             [Mistake("averaged", "That is the class that averaging the shares picks. Here each tree has one vote.",
                      lambda g: "Leave")], note='"Renew" or "Leave"'),
        Part("vote_probability", Number(), lambda g: forests.combine(g.shares), "Use the five shares themselves.", [
            Mistake("share_of_votes", "That is the share of the votes, which forgets how sure each tree was.",
                    lambda g: _votes(g).count("Renew") / len(g.shares)),
            Mistake("other_class", "That is the probability of `Leave`.", lambda g: 1 - mean(g.shares)),
            Mistake("total", "That is the total of the shares, not their mean.", lambda g: sum(g.shares)),
        ]),
    ],
    hints=["A tree votes for the class that has more than half of its leaf.",
           "For the second part forget the votes: add the shares and divide by the number of trees."],
    solution=lambda g: (
        f"The votes are {', '.join(_votes(g))}, so {final(forests.combine(_votes(g)))} wins by 3 to 2. The shares "
        f"average {num(sum(g.shares))} / 5 = {final(mean(g.shares))}, which favours Leave. The two rules can disagree: "
        "three trees lean slightly one way, and two lean heavily the other."
    ),
)  # fmt: skip

A_BOOTSTRAP_SAMPLE = "4, 1, 4, 0, 4, 2"

spot_sample = Exercise(
    id="spot_sample",
    title="Spot the bootstrap sample",
    question="A table has six rows, numbered 0 to 5. Which of these lists could be a bootstrap sample of it?",
    parts=[_choice("sample_choice", A_BOOTSTRAP_SAMPLE, 2, [
        ("distinct_rows_only", "0, 2, 3, 5", "That might be the different rows in a sample, but it is too few draws."),
        ("counts_from_one", "1, 3, 3, 4, 6, 6", "One of those numbers is not a row of this table."),
        ("repeats_added", "0, 1, 1, 2, 3, 4, 4, 5", "Repeats take the place of other rows. They are not extra."),
    ], "Count the draws, and look at the largest row number.")],
    hints=["How many draws does a bootstrap sample have?", "Repeats are allowed, and every draw must be a real row."],
    solution=(
        "A bootstrap sample of six rows has exactly six draws, each a number from 0 to 5, and repeats are allowed. "
        f"Only {final(A_BOOTSTRAP_SAMPLE)} fits. The others have four draws, a row 6, and eight draws."
    ),
)  # fmt: skip


def _different_rows(given: Given) -> float:
    return given.n * (1 - forests.chance_left_out(given.n))


def _different_rows_as_worked(given: Given) -> AnyOf:
    """The question allows the chance to three decimals, so carrying that forward is right too."""
    return AnyOf(_different_rows(given), round(given.n * (1 - round(forests.chance_left_out(given.n), 3)), 3))


left_out = Exercise(
    id="left_out",
    title="The chance of being left out",
    data={"n": 4},
    question=(
        "A bootstrap sample is drawn from a table of 4 rows. What is the chance that it misses row 0 "
        "(`missed_chance`)? On average, how many different rows does such a sample hold (`different_rows`)? "
        "Give fractions, or three decimals."
    ),
    parts=[
        Part("missed_chance", Number(), lambda g: forests.chance_left_out(g.n), "Every draw has to miss the row.", [
            Mistake("one_draw", "That is the chance that one draw misses the row.", lambda g: 1 - 1 / g.n),
            Mistake("large_table", "That is the limit for a large table. Four rows is far from it.",
                    lambda g: 1 / math.e),
            Mistake("chance_included", "That is the chance that the row is in the sample.",
                    lambda g: 1 - forests.chance_left_out(g.n)),
            Mistake("always_drawn", "That is the chance that every draw picks the row.", lambda g: g.n**-g.n),
        ]),
        Part("different_rows", Number(), _different_rows_as_worked,
             "Each row has the same chance of being in the sample. Round only at the end.", [
            Mistake("rows_missed", "That is the average number of rows left out.",
                    lambda g: g.n * forests.chance_left_out(g.n)),
            Mistake("share", "That is a share of the rows. The question asks how many.",
                    lambda g: 1 - forests.chance_left_out(g.n)),
            Mistake("large_table", "That uses the share for a large table.", lambda g: g.n * (1 - 1 / math.e)),
            Mistake("draws", "That is the number of draws, some of which repeat a row.", lambda g: g.n),
        ]),
    ],
    hints=["What is the chance that a single draw misses row 0?",
           "The draws are independent, so their chances multiply.",
           "The average number of rows present is the number of rows times the chance that a given one is present."],
    solution=lambda g: (
        f"One draw misses row 0 with chance 3/4, so all four do with chance $(3/4)^4$ = 81/256, which is "
        f"{final(forests.chance_left_out(g.n))}. Each row is therefore present with chance 175/256, and on average "
        f"4 × 175/256 = {final(_different_rows(g))} different rows are."
    ),
)  # fmt: skip


def _stump_answers(given: Given, samples: Sequence[Sequence[int]]) -> list[float]:
    X = np.array(given.x)[:, None]
    stumps = [forests.bag(X, given.y, [rows], max_depth=1)[0] for rows in samples]
    return forests.predictions_by_tree(stumps, [[given.new_x]])[:, 0].tolist()


def _without_repeats(given: Given) -> list[float]:
    return _stump_answers(given, [sorted(set(rows)) for rows in given.samples])


bag_by_hand = Exercise(
    id="bag_by_hand",
    title="Bag three stumps",
    data={"x": [2, 4, 6, 8], "y": [3, 6, 16, 22], "samples": [[0, 0, 1, 3], [0, 2, 2, 3], [1, 1, 2, 3]], "new_x": 5.5},
    question=lambda g: (
        "Fit the best stump (one split, least total $Q$, threshold at the midpoint) to each of three bootstrap "
        "samples of this table."
        + table({"row": range(4), "x": g.x, "y": g.y}, sideways=True)
        + "".join(f"- Sample {number}: rows {listed(rows)}\n" for number, rows in enumerate(g.samples, start=1))
        + f"\nAt $x = {g.new_x}$, what do the three stumps predict, in order (`stump_answers`), and what is the "
        "bagged prediction (`bagged_answer`)?"
    ),
    parts=[
        Part("stump_answers", ListOf(Number()), lambda g: _stump_answers(g, g.samples),
             "Write out each sample's four (x, y) pairs, repeats included, and use only those.", [
            Mistake("repeats_dropped", "That counts a repeated row once. It counts as often as it was drawn.",
                    _without_repeats),
            Mistake("whole_table", "That is the stump of the whole table, three times. Each sees only its sample.",
                    lambda g: _stump_answers(g, [range(4)] * 3)),
            Mistake("one_threshold", "That keeps the whole table's threshold. Each sample has its own midpoints.",
                    lambda g: [mean([g.y[row] for row in rows if row >= 2]) for rows in g.samples]),
        ], note="a list of three numbers"),
        Part("bagged_answer", Number(), lambda g: mean(_stump_answers(g, g.samples)),
             "Check the three predictions, then give each the same weight.", [
            Mistake("repeats_dropped", "That is what counting a repeated row only once gives.",
                    lambda g: mean(_without_repeats(g))),
            Mistake("median", "That is the middle prediction. Bagging takes the mean.",
                    lambda g: statistics.median(_stump_answers(g, g.samples))),
            Mistake("whole_table", "That is what one stump on the whole table predicts.",
                    lambda g: _stump_answers(g, [range(4)])[0]),
        ]),
    ],
    hints=["Sample 1 is the pairs (2, 3), (2, 3), (4, 6), (8, 22). Treat it as a table of four rows.",
           "A threshold lies midway between neighbouring values of x in that sample, so it can differ between stumps.",
           "Send the new x down each stump, and take the mean of the responses in the leaf that it reaches."],
    solution=lambda g: (
        "- Sample 1 has responses 3, 3, 6, 22. The best cut is x ≤ 6 (total Q 6), and 5.5 lands with 3, 3, 6.\n"
        "- Sample 2 has 3, 16, 16, 22. The best cut is x ≤ 4 (total Q 24), and 5.5 lands with 16, 16, 22.\n"
        "- Sample 3 has 6, 6, 16, 22. The best cut is x ≤ 5 (total Q 18), and 5.5 lands with 16, 22.\n\n"
        f"Those leaves' means are {final(_stump_answers(g, g.samples))}, and the bagged prediction is their mean, "
        f"{final(mean(_stump_answers(g, g.samples)))}."
    ),
)  # fmt: skip


def _oob_votes(given: Given) -> dict[int, str]:
    return forests.oob_predictions(given.samples, given.votes)


def _oob_wrong(given: Given) -> int:
    return sum(given.y[row] != label for row, label in _oob_votes(given).items())


def _single_vote_errors(given: Given) -> float:
    return mean((np.array(given.votes) != np.array(given.y))[forests.out_of_bag(given.samples, len(given.y))])


oob_votes = Exercise(
    id="oob_votes",
    title="Out-of-bag votes",
    data={
        "y": list("ABABBA"),
        "samples": [[0, 0, 1, 3, 3, 5], [0, 1, 1, 2, 5, 5], [0, 0, 2, 2, 3, 3], [0, 1, 1, 4, 4, 5]],
        "votes": [list("ABBBAA"), list("ABABBA"), list("AAABBA"), list("ABBBBA")],
    },
    question=lambda g: (
        "Four classification trees were grown on these bootstrap samples.\n\n"
        + "".join(f"- Tree {number}: rows {listed(rows)}\n" for number, rows in enumerate(g.samples, start=1))
        + "\nHere are the true classes, and what every tree predicts for every row."
        + table({"row": range(6), "true class": g.y} | {f"tree {k + 1}": v for k, v in enumerate(g.votes)}, True)
        + "How many rows have an out-of-bag prediction (`rows_scored`), and what is the out-of-bag error rate "
        "(`oob_rate`)? Each tree has one vote."
    ),
    parts=[
        Part("rows_scored", Count(), lambda g: len(_oob_votes(g)), "For each row, look for a sample that misses it.", [
            Mistake("every_row", "That is every row. A row needs a tree that never saw it.", lambda g: len(g.y)),
            Mistake("pairs", "That counts a row again for each tree that missed it.",
                    lambda g: int(forests.out_of_bag(g.samples, len(g.y)).sum())),
        ]),
        Part("oob_rate", Number(), lambda g: forests.oob_error(g.y, g.samples, g.votes),
             "Hold one vote for each row, among the trees that never saw it.", [
            Mistake("all_trees", "That lets every tree vote on every row, so it is the training error.",
                    lambda g: forests.prediction_error(g.y, [forests.combine(v) for v in np.array(g.votes).T])),
            Mistake("divides_by_n", "That divides by all the rows, even one with no out-of-bag tree.",
                    lambda g: _oob_wrong(g) / len(g.y)),
            Mistake("single_votes", "That scores each vote separately. Find each row's winner first.",
                    _single_vote_errors),
            Mistake("count", "That is the number of wrong rows. A rate is a share.", _oob_wrong),
            Mistake("accuracy", "That is the share that is right.", lambda g: 1 - _oob_wrong(g) / len(_oob_votes(g))),
        ]),
    ],
    hints=["In each tree's line of the table, cross out the rows that are in its sample.",
           "What is left in a column is that row's vote. Skip a column with nothing left."],
    solution=lambda g: (
        f"Row 0 is in every sample, which leaves {final(len(_oob_votes(g)))} rows."
        + table({"row": _oob_votes(g), "out-of-bag votes": ["A", "B, B", "B, B", "A, B, B", "A"],
                 "winner": _oob_votes(g).values(), "true class": g.y[1:]}, sideways=True)
        + f"Rows 1 and 2 are wrong, so the rate is 2/5 = {final(forests.oob_error(g.y, g.samples, g.votes))}."
    ),
)  # fmt: skip

ten_trees = Exercise(
    id="ten_trees",
    title="Ten correlated trees",
    data={"B": 10, "rho": 0.3, "variance": 1},
    question=(
        "Each of 10 trees has variance 1, and the correlation between any two of them is 0.3. "
        "What is the variance of their mean (`ten_trees_variance`)?"
    ),
    parts=[
        Part(
            "ten_trees_variance",
            Number(),
            lambda g: forests.variance_of_average(g.variance, g.rho, g.B),
            "Work out the shared part and the shrinking part separately, then add them.",
            variance_mistakes(lambda g: g.B),
        )
    ],
    hints=[
        "One part of a tree's variance is shared with the other trees, and the rest is its own.",
        r"The shared part, $\rho s^2$, stays whole. The rest is divided by the number of trees.",
    ],
    solution=lambda g: (
        "The shared part is 0.3 × 1 = 0.3. The other 0.7 is divided among 10 trees, giving 0.07. Together they make "
        f"{final(forests.variance_of_average(g.variance, g.rho, g.B))}. Independent trees would have reached 0.1."
    ),
)

LEVELS_OFF = "It stays about the same or falls slightly"

more_trees = Exercise(
    id="more_trees",
    title="Ten times the trees",
    question=(
        "A random forest of 300 fully grown trees is grown on to 3,000 trees, with the same data and settings. "
        "What should you expect of its error on new data?"
    ),
    parts=[_choice("more_trees_choice", LEVELS_OFF, 3, [
        ("overfits", "It rises, because the larger model overfits",
         "More leaves can overfit. A new tree is only one more draw in an average."),
        ("one_tenth", "It falls to about a tenth",
         "Only one part of the variance is divided by the number of trees, and it is already small."),
        ("less_bias", "It falls a long way, because the bias shrinks",
         "An average of trees has the same bias as one of them."),
    ], "Ask which of noise, bias and the two parts of the variance depend on the number of trees.")],
    hints=["The error is noise, plus squared bias, plus variance. Where does $B$ appear?",
           r"How much of $(1 - \rho) s^2 / B$ is left at $B = 300$?"],
    solution=(
        r"Noise, bias and the floor $\rho s^2$ do not depend on $B$. The only term that does is already down to 1/300 "
        f"of its first size, and it can only shrink. {final(LEVELS_OFF)}."
    ),
)  # fmt: skip

AT_EVERY_SPLIT = "Afresh at every split"
WEAKER_LESS_ALIKE = "Each tree is usually less accurate, and the trees are less correlated"

feature_draws = Exercise(
    id="feature_draws",
    title="What makes it a random forest?",
    question=(
        "A random forest has 12 features and offers $m = 3$ at a time. When are the 3 drawn (`draw_when`)? "
        "Compared with bagging, what does this do to the trees (`draw_effect`)?"
    ),
    parts=[
        _choice("draw_when", AT_EVERY_SPLIT, 2, [
            ("once", "Once for the whole forest", "That would just throw nine features away."),
            ("each_tree", "Once for each tree", "Then no tree could ever combine more than three features."),
        ], "Ask how many different features one tree can use."),
        _choice("draw_effect", WEAKER_LESS_ALIKE, 1, [
            ("better_trees", "Each tree is usually more accurate, and the trees are less correlated",
             "A node that is denied its best feature does not make a better split."),
            ("more_alike", "Each tree is usually less accurate, and the trees are more correlated",
             "Trees that must use different features do not become more alike."),
        ], "Think of one node that is not offered the strongest feature."),
    ],
    hints=["Could one tree in this forest use all 12 features?",
           "Bagged trees all tend to start with the same strong feature. What happens when it is often missing?"],
    solution=(
        f"{final(AT_EVERY_SPLIT)}, so one tree can still use every feature. A node often has to settle for a weaker "
        f"split, and different trees settle for different ones. {final(WEAKER_LESS_ALIKE)}. The lower correlation "
        "lowers the floor under the forest's variance."
    ),
)  # fmt: skip

FITS_NOISE = "Its many thresholds let the trees fit noise in the training rows"
STAND_IN = "Each can stand in for the other, so together they may matter much more"

read_importance = Exercise(
    id="read_importance",
    title="Read an importance table",
    question=(
        "A forest of fully grown trees predicts the price of flats. Permutation importance is measured on "
        "held-out rows."
        + table({
            "feature": ["advert number", "distance to the centre", "floor area", "carpet area", "has a lift"],
            "impurity importance": [0.21, 0.35, 0.2, 0.19, 0.05],
            "permutation importance": [0, 41, 12, 11, 9],
        })
        + "Why does the advert number have so much impurity importance (`advert_reason`)? Floor area and carpet area "
        "are almost the same number for every flat: what follows about their scores (`area_reason`)?"
    ),
    parts=[
        _choice("advert_reason", FITS_NOISE, 1, [
            ("predicts", "It helps to predict the price of new flats", "Then shuffling it would raise the error."),
            ("scale", "Its values are larger than those of the other features",
             "A tree uses only the order of a feature's values, not their size."),
        ], "Ask which rows each kind of importance is measured on."),
        _choice("area_reason", STAND_IN, 0, [
            ("unimportant", "The size of a flat matters far less than its distance to the centre",
             "Shuffling one area leaves the other in place, so neither score measures size as a whole."),
            ("drop_both", "Both can be dropped at little cost",
             "Dropping one may cost little, but only because the other is still there."),
        ], "Ask what the forest still knows when just one of the two is shuffled."),
    ],
    hints=["Impurity importance is earned on the training rows. Can a meaningless feature lower Q there?",
           "Shuffle floor area alone. Has the forest lost all knowledge of the flat's size?"],
    solution=(
        f"Shuffling the advert number costs nothing, so it says nothing about new flats. {final(FITS_NOISE)}.\n\n"
        f"The two areas share the splits, and shuffling one leaves the other. {final(STAND_IN)}. To find out, "
        "shuffle both at once."
    ),
)  # fmt: skip

EXERCISES = [
    two_votes, spot_sample, left_out, bag_by_hand, oob_votes, ten_trees, more_trees, feature_draws, read_importance,
]  # fmt: skip
