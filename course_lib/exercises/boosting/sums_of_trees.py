"""What a sum of trees can express, and how it differs from a forest."""

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, exercise, final


@exercise("What stumps can say", minutes=4, data={"neither": 20, "old": 32, "outdoors": 25})
def fourth_corner(ask: Ask, neither: int, old: int, outdoors: int) -> None:
    age_effect = old - neither
    both = outdoors + age_effect
    ask.question(
        "A model of 500 boosted stumps (trees with one split) uses two yes-or-no features: whether a machine is old, "
        f"and whether it stands outdoors. It predicts {neither} for a new machine indoors, {old} for an old one "
        f"indoors, and {outdoors} for a new one outdoors. What does it predict for an old machine outdoors "
        "(`fourth_corner`)?",
        "In another factory, bills rise only when a machine is old **and** outdoors **and** run at night. What is "
        "the least depth of tree with which boosting can fit that exactly (`fourth_corner_depth`)?",
    )

    step = "Find what being old adds, and ask whether any stump can make that depend on the place."
    corner = ask.number("fourth_corner", both, step)
    corner.mistake(
        "base_twice", old + outdoors, "You added two whole predictions, so the base amount is in twice. Count it once."
    )
    corner.mistake(
        "multiplied",
        old * outdoors / neither,
        "You multiplied the two effects. Add them, since boosted trees are added.",
    )
    corner.mistake("larger_only", old, "You used only the stumps on age. Add the effect of standing outdoors too.")
    corner.mistake("averaged", (old + outdoors) / 2, "You averaged two predictions. Apply both effects in full.")

    depth = ask.count("fourth_corner_depth", 3, "Count the features that one route must ask about.")
    depth.mistake(
        "more_stumps",
        1,
        "You chose stumps, in which each feature acts alone. Count the features that must act together.",
    )
    depth.mistake(
        "pairs", 2, "You chose a depth that lets features act only in pairs. Count the features that must act together."
    )
    depth.mistake("counts_leaves", 4, "You counted leaves or levels of nodes. Count the tests on one route.")

    ask.hints(
        "Sort the 500 stumps into two piles, by the feature that each one tests.",
        "Going from new to old changes only the first pile's total, and by the same amount indoors as outdoors.",
        "To treat one combination of features specially, a single route from root to leaf must test them all.",
    )
    ask.solution(
        f"A stump tests one feature, so the effects add. Being old adds {old} - {neither} = {age_effect} "
        f"wherever the machine stands, which gives {outdoors} + {age_effect} = {final(both)}.",
        "An effect that needs three conditions at once needs a leaf that is reached by three tests, so the depth "
        f"must be at least {final(3)}.",
    )


@exercise("Forest or boosting?", minutes=3)
def which_method(ask: Ask) -> None:
    forest, boosting, both = "forest only", "boosting only", "both"
    synonyms = dict.fromkeys(["forest", "random forest", "random forest only", "only the forest"], forest)
    synonyms |= {"boosting": boosting, "only boosting": boosting, "both of them": both}
    method = Choice([forest, boosting, both], synonyms)
    ask.question(
        "Is each statement true of a random forest, of boosting, or of both? Both are fitted for regression.",
        "- `which_method_1`: if its 3rd tree had come out differently, its 50th would have been given different "
        "numbers to fit.\n"
        "- `which_method_2`: any one of its trees, taken alone, is a rough prediction of y.\n"
        "- `which_method_3`: trained on ages 1 to 10, it predicts the same for ages 15 and 40, all else being equal.",
    )

    first = ask.answer("which_method_1", method, boosting, "What is each method's 50th tree fitted to?")
    independent = "You said that a forest's trees depend on each other. Check what each of them is fitted to."
    first.mistake("forest_in_sequence", forest, independent)
    first.mistake("both_in_sequence", both, independent)

    second = ask.answer("which_method_2", method, forest, "What do the leaves of each method's 50th tree hold?")
    correction = "You said that one boosted tree predicts y. Check what a late tree is fitted to."
    second.mistake("both_predict_y", both, correction)
    second.mistake("boosted_tree_predicts_y", boosting, correction)

    third = ask.answer("which_method_3", method, both, "Could any threshold lie between 15 and 40?")
    beyond = "continues a trend beyond the data. Check which leaves the two ages reach."
    third.mistake("boosting_extrapolates", forest, f"You said that boosting {beyond}")
    third.mistake("forest_extrapolates", boosting, f"You said that a forest {beyond}")

    ask.hints(
        "For each method, say what one tree is fitted to, and how the trees are then combined.",
        "Thresholds lie between values that were seen in training. Which leaves do ages 15 and 40 reach?",
    )
    ask.solution(
        f"Statement 1: {final(boosting)}. A boosted tree is fitted to residuals, which depend on every earlier tree. "
        f"Statement 2: {final(forest)}. Each of its trees is fitted to y, where a boosted tree holds only corrections. "
        f"Statement 3: {final(both)}. No threshold lies above 10, so the two ages reach the same leaf of every tree."
    )
