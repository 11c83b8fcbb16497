"""Trees that fit noise, and the remedies: pruning, choosing on fresh rows, and using many trees."""

from random import Random

from course_lib.answers import Choice, Label
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table
from course_lib.exercises.recurring.error_counts import error_count_mistakes
from course_lib.exercises.recurring.reading_trees import tree_error_mistakes
from course_lib.exercises.tree_structure.leaf_votes import (
    VOTE_STEP,
    ask_for_errors,
    error_working,
    named_classes,
    vote_mistakes,
)
from course_lib.exercises.tree_structure.trees import written_out, wrong_rows
from course_lib.reference.impurity import class_counts, errors, majority
from course_lib.tree import Leaf, Split

FRESH_X = [0.6, 1.1, 1.25, 1.4, 1.7, 1.9, 2.4, 2.8, 3.3, 3.8]
FRESH_Y = list("AAAAAABBAB")
OUTCOMES = ["cancel", "lapse", "reduce", "renew", "upgrade"]


@exercise("Question 13: pruning", minutes=6, data={"counts": {"A": 2, "B": 1}})
def q13(ask: Ask, counts: dict[str, int]) -> None:
    true_side = Split("x <= 1", true=Leaf("A"), false=Split("x <= 1.5", true=Leaf("B"), false=Leaf("A")))
    winner = majority(counts)
    grown = Split("x <= 2", true=true_side, false=Leaf("B"))
    pruned = Split("x <= 2", true=Leaf(winner), false=Leaf("B"))
    ask.question(f"""
This tree fits the five training rows (1, A), (1.5, B), (2, A), (3, B) and (4, B).{written_out(grown)}
Prune the root's True side to a single leaf. What does the new leaf predict (`q13_label`), and how many training rows
does the pruned tree get wrong (`q13_errors`)?

Was it worth it? Here are ten fresh rows, which were not used to build the tree.
{table({"x": FRESH_X, "label": FRESH_Y}, sideways=True)}
How many of them does the tree get wrong before pruning (`q13_fresh_before`), and after (`q13_fresh_after`)?
""")
    label = ask.answer("q13_label", named_classes(counts), winner, VOTE_STEP)
    label.mistake(
        "keeps_noisy_label",
        "B",
        "You took the class that wins among all five rows. Let only the rows that go True vote.",
    )
    label.mistakes(vote_mistakes(counts), only=["count_not_label"])

    wrong = ask_for_errors(ask, "q13_errors", counts, label)
    wrong.mistake(
        "pruning_is_free", 0, "You gave the count from before pruning. Count again: the new leaf is not pure."
    )
    wrong.mistakes(error_count_mistakes(counts), only=["counts_correct", "leaf_size", "error_rate", "accuracy"])
    wrong.mistake("whole_tree_rate", 1 / 5, "You gave the share of all rows that are wrong. Give their number.")

    step = "Write the tree's prediction under each fresh row, and count the disagreements."
    before = ask.count("q13_fresh_before", wrong_rows(grown, FRESH_X, FRESH_Y), step)
    before.mistake(
        "training_equals_test", 0, "You gave the tree's training errors. Count its errors on the fresh rows."
    )
    after = ask.count("q13_fresh_after", wrong_rows(pruned, FRESH_X, FRESH_Y), step)
    fresh_y = [each.lower() for each in FRESH_Y]
    after.follows("np.sum(np.where(x <= 2, label, 'b') != y)", x=FRESH_X, y=fresh_y, label=label)
    excused = "You left out one error, perhaps on a row whose label looks wrong. Count every row."
    for fresh in (before, after):
        fresh.mistake("skips_noisy_row", fresh.value - 1, excused)
        fresh.mistake(
            "counts_correct",
            len(FRESH_Y) - fresh.value,
            "You counted the rows that the tree gets right. Count those that it gets wrong.",
        )
    ask.hints(
        "Pool the training rows that have `x <= 2`, and let them vote.",
        "The two trees disagree on just one stretch of the line. Which fresh rows lie in it?",
    )
    ask.solution("""
The rows with `x <= 2` are 2 A and 1 B, so the new leaf predicts **A**. It gets the B wrong and the False leaf is
still pure, so there is **1** training error where there was none.

On the fresh rows, the larger tree answers B at 1.1, 1.25 and 1.4, which are all A, and it misses the A at 3.3:
**4** errors. The pruned tree misses only the row at 3.3: **1** error. We gave up a training row whose label was wrong
anyway, and got a tree with half the leaves that does better on the rows that matter, the new ones.
""")


def _has_no_tie(counts: dict[str, int]) -> bool:
    return list(counts.values()).count(max(counts.values())) == 1


def _draw_subtree(random: Random) -> Data:
    """Two leaves agree, and lose the pooled vote. So that the winner cannot be guessed, often no leaf predicts it."""
    from_a_leaf = random.random() < 1 / 3
    while True:
        leaves = [{outcome: random.randrange(10) for outcome in OUTCOMES} for _ in range(3)]
        columns = {outcome: [leaf[outcome] for leaf in leaves] for outcome in OUTCOMES}
        pooled = {outcome: sum(column) for outcome, column in columns.items()}
        votes = list(map(majority, leaves))
        if (
            len(set(votes)) == 2
            and votes.count(majority(pooled)) == from_a_leaf
            and all(map(_has_no_tie, [*leaves, pooled]))
        ):
            return columns


@exercise("The price of pruning", minutes=5, draw=_draw_subtree)
def own_prune(ask: Ask, **rows_by_outcome: list[int]) -> None:
    columns = {outcome.title(): column for outcome, column in rows_by_outcome.items()}
    leaves = [dict(zip(columns, counts, strict=True)) for counts in zip(*columns.values(), strict=True)]
    predictions, leaf_errors = [majority(leaf) for leaf in leaves], [errors(leaf) for leaf in leaves]
    pooled = {outcome: sum(column) for outcome, column in columns.items()}
    winner, errors_before, errors_after = majority(pooled), sum(leaf_errors), errors(pooled)
    ask.question(
        "A tree predicts what a customer will do with a policy. One subtree has three leaves, which hold these "
        f"numbers of training rows of each class.{table({'Leaf': [1, 2, 3], **columns})}"
        "How many training errors do the three leaves make in all (`own_prune_before`)? Now prune the subtree to one "
        "leaf. What does it predict (`own_prune_label`), and how many errors does it make (`own_prune_after`)?"
    )
    step = "Give each leaf its own prediction, count its errors, and add."
    ask.count("own_prune_before", errors_before, step).mistakes(tree_error_mistakes(leaves))

    commonest = majority(class_counts(predictions))
    label = ask.answer("own_prune_label", Label(), winner, "Add up each class over the three leaves.")
    label.mistake(
        "leaves_vote",
        commonest,
        "You took the class that most of the old leaves predicted. Let the rows vote, not the leaves.",
    )
    label.mistakes(vote_mistakes(pooled), only=["count_not_label"])

    rise = errors_after - errors_before
    after = ask_for_errors(ask, "own_prune_after", pooled, label)
    after.mistake(
        "pruning_is_free",
        errors_before,
        "You gave the count from before pruning. Count again, with the new leaf's prediction.",
    )
    after.mistakes(error_count_mistakes(pooled), only=["counts_correct", "leaf_size", "error_rate"])
    after.mistake("extra_only", rise, "You gave the rise in errors. Give all the errors that the new leaf makes.")
    ask.hints("Before pruning there are three votes; afterwards there is one.", "For the one vote, total each column.")
    ask.solution(
        f"Before pruning, the leaves predict {listed(predictions)}. Each is wrong on all its other rows: "
        f"${' + '.join(map(str, leaf_errors))} =$ {final(errors_before)} errors.",
        f"Now put the rows together.{table({'Class': pooled, 'Rows': pooled.values()}, sideways=True)}"
        f"The new leaf predicts {final(winner)}. {error_working(pooled)}",
    )


@exercise("Choosing a tree", minutes=2)
def review_choice(ask: Ask) -> None:
    ask.question("""
Four trees were grown on the same 200 rows, then tried on 200 fresh ones.

| Tree | Leaves | Training errors | Errors on fresh rows |
|:-:|:-:|:-:|:-:|
| P | 19 | 14 | 41 |
| Q | 2 | 58 | 59 |
| R | 47 | 0 | 56 |
| S | 7 | 27 | 32 |

Which would you use (`choice_best`)? Which shows the clearest sign of high bias (`choice_biased`)?
""")
    trees = Choice(list("PQRS"), {f"tree {name}": name for name in "PQRS"})
    best = ask.answer("choice_best", trees, "S", "Which column resembles the rows on which the tree will be used?")
    best.mistake(
        "least_training_error", "R", "You chose by training errors. Judge each tree on rows that it has not seen."
    )
    best.mistake(
        "smallest_gap",
        "Q",
        "You chose the tree whose two counts agree, but both are poor. Look for few errors on new rows.",
    )
    best.mistake("adds_columns", "P", "You added both columns. Use only the column that is a fair test.")

    biased = ask.answer("choice_biased", trees, "Q", "Which tree is too simple to fit even the rows that it has seen?")
    biased.mistake(
        "variance_for_bias",
        "R",
        "You chose a tree that is perfect in training and poor afterwards, which shows variance. Look for one "
        "that is too simple.",
    )
    biased.mistake(
        "gap_for_bias",
        "P",
        "You chose a tree with a wide gap between its counts, which shows variance. Look for one that is too simple.",
    )
    ask.hints(
        "More leaves always help on the training rows, so that column cannot choose a tree.",
        "High bias shows in both columns. High variance shows as a gap between them.",
    )
    ask.solution("""
Use **S**, which makes the fewest errors on fresh rows. P and R do better in training and worse afterwards: their
extra leaves fit noise. **Q** is about equally poor on both sets, because two leaves cannot follow the pattern. That
is high bias.
""")


@exercise("Question 16: many trees", minutes=3)
def q16(ask: Ask) -> None:
    ask.question("""
An analyst grows a deep tree, drops three training rows, grows it again, and gets quite different boxes. She tries a
very shallow tree instead. It hardly changes, but it misses much of the pattern.

- Which source of error would she mainly lower by averaging many deep trees in a forest (`q16_forest`)?
- Which would she mainly lower by boosting her shallow trees (`q16_boosting`)?
- When boosting for squared error, what is each new tree fitted to (`q16_target`)?
- What do the predictions of either method look like, drawn against a feature (`q16_surface`)?
""")
    also = {"noise": "irreducible noise", "irreducible error": "irreducible noise"}
    also |= {f"{word} {source}": source for word in ("high", "lowers") for source in ("bias", "variance")}
    sources = Choice(["bias", "variance", "irreducible noise"], also)
    step = "Which errors cancel in an average: those that the trees share, or those that differ?"
    forest = ask.answer("q16_forest", sources, "variance", step)
    forest.mistake(
        "swapped", "bias", "You chose the error that all the trees share, which stays in an average. Ask what cancels."
    )
    boosting = ask.answer("q16_boosting", sources, "bias", "What is wrong with one very shallow tree?")
    boosting.mistake(
        "swapped", "variance", "You chose variance, but a shallow tree already changes little. Ask what it does badly."
    )
    for method in (forest, boosting):
        method.mistake(
            "removes_noise",
            "irreducible noise",
            "You chose the noise, which no model can lower. Choose an error that the model causes.",
        )

    original, bootstrap = "original responses", "bootstrap sample of the responses"
    also = dict.fromkeys(["negative gradient", "residual", "residuals so far", "current residuals"], "residuals")
    also |= {"original y": original, "bootstrap sample of y": bootstrap, "bootstrap sample": bootstrap}
    step = "What does the next tree need to know about the trees before it?"
    target = ask.answer("q16_target", Choice([original, bootstrap, "residuals"], also), "residuals", step)
    target.mistake(
        "bagging_confusion",
        bootstrap,
        "You chose the data that a forest's trees get. Ask what a boosted tree has to repair.",
    )
    target.mistake(
        "ignores_ensemble",
        original,
        "You gave every round the same data, so it would grow the same tree. Ask what is left to fit.",
    )

    curve, stairs, line = "a perfectly smooth curve", "many small flat steps", "a straight line"
    step = "Between two neighbouring thresholds, does any of the trees change its prediction?"
    also = dict.fromkeys(["steps", "flat steps", "small steps", "many small steps", "staircase"], stairs)
    also |= {"smooth curve": curve, "line": line}
    surface = ask.answer("q16_surface", Choice([curve, stairs, line], also), stairs, step)
    surface.mistake(
        "truly_smooth", curve, "You chose how it looks from a distance. Look closely: it is still a sum of trees."
    )
    surface.mistake(
        "linear_model", line, "You chose the shape of a linear model. Draw one tree's predictions, then add another's."
    )
    ask.hints(
        "One of her trees is too changeable and the other too rigid. Put a name to each fault.",
        "A forest's trees are grown separately. A boosted tree is grown to repair those before it.",
    )
    ask.solution("""
The deep tree is unstable: a small change in the data rearranges its boxes. A forest grows many such trees on
bootstrap samples, keeps them unlike one another, and averages them. Their accidents partly cancel, which lowers
**variance** at little cost in bias. It falls only to a floor, set by what the trees have in common.

The shallow tree is too rigid. Boosting adds shallow trees one after another, each fitted to the **residuals** so far,
so that what was missed is gradually filled in. That lowers **bias**.

Both methods add up trees, and each tree is flat on each of its boxes. So both keep the boxes, and predict in
**many small flat steps**.
""")
