"""XGBoost's leaf values and gain, with the penalties lambda and gamma."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table
from course_lib.exercises.modern_boosting.notation import GAIN, TOTALS, TWO_SIDES, gain_written_out
from course_lib.exercises.recurring.inputs import HUGE, NEAR, responses, shuffled, uniform
from course_lib.reference.modern_boosting import gain

NO_HALF = "You left out the factor 1/2. Halve the bracket before you subtract γ."
NO_LAMBDA = "You left out λ. Add it to every H that you divide by."
NO_NODE = "You added the two leaves' terms only. Subtract the term of the node that they replace."
NO_GAMMA = "You did not subtract γ. The split adds a leaf, so subtract γ once."
TWO_LAMBDAS = "You added λ twice in the term of the unsplit node. That node is one leaf, so add λ once."
HALF_GAMMA = "You halved γ together with the bracket. Subtract γ after halving."
FOUR_ROWS = {"g": np.array([-0.8, -0.5, 0.2, 0.5]), "h": np.array([0.16, 0.25, 0.16, 0.25])}


def _with_two_lambdas(G: np.ndarray, H: np.ndarray, lam: float, gamma: float) -> float:
    return float((np.sum(G**2 / (H + lam)) - G.sum() ** 2 / np.sum(H + lam)) / 2 - gamma)


def _draw_split(random: Random) -> Data | None:
    G = random.sample([random.randint(-12, -2), random.randint(2, 12)], 2)
    H, lam, gamma = random.sample(range(3, 13), 2), random.randint(1, 4), random.randint(1, 5)
    if abs(sum(G)) < 3 or abs(gain(G, H, lam, gamma)) < 0.3:
        return None
    return {"G": G, "H": H, "lam": lam, "gamma": gamma}


@exercise("A split with penalties", minutes=5, data={"G": [9, -3], "H": [7, 3], "lam": 2, "gamma": 2.5})
@exercise("Your split with penalties", id="own_gain", minutes=4, draw=_draw_split)
def penalised_split(ask: Ask, G: list[int], H: list[int], lam: float, gamma: float) -> None:
    g, h = np.array(G), np.array(H)
    values, net = -g / (h + lam), gain(G, H, lam, gamma)
    ask.question(
        f"XGBoost is considering a split. The penalty on squared leaf values is λ = {lam}, and the price of a leaf is "
        f"γ = {gamma}. {TOTALS}"
        + table({"side": ["True", "False"], "G": G, "H": H})
        + f"Give the two leaf values before shrinking, with the True side first (`{ask.id}_leaves`). Give the gain of "
        f"the split after γ is subtracted (`{ask.id}_net`). It may be negative. {GAIN}"
    )
    leaves = ask.answer(f"{ask.id}_leaves", ListOf(Number()), values, "Divide -G by H + λ on each side.", TWO_SIDES)
    leaves.mistake("no_lambda", -g / h, NO_LAMBDA)
    leaves.mistake("wrong_way", -values, "You left out the minus sign. A leaf steps against its gradient.")
    leaves.mistake("gamma_for_lambda", -g / (h + gamma), "You added γ to H. The penalty on leaf values is λ.")
    leaves.mistake("squared", g**2 / (h + lam), "You squared G, as in the gain. A leaf value uses G itself.")

    step = "Work out G² / (H + λ) for each side and for the unsplit node, whose G and H are the sums of the sides'."
    answer = ask.number(f"{ask.id}_net", net, step)
    answer.mistake("no_half", 2 * gain(G, H, lam) - gamma, NO_HALF)
    answer.mistake("node_left_out", np.sum(g**2 / (h + lam)) / 2 - gamma, NO_NODE)
    answer.mistake("no_gamma", net + gamma, NO_GAMMA)
    answer.mistake("no_lambda", gain(G, H, 0, gamma), NO_LAMBDA)
    answer.mistake("two_lambdas", _with_two_lambdas(g, h, lam, gamma), TWO_LAMBDAS)
    answer.mistake("gamma_halved", net + gamma / 2, HALF_GAMMA)
    answer.mistake("gamma_twice", net - gamma, "You subtracted γ for both leaves. The split adds only one leaf.")
    ask.hints(
        "A leaf value is -G / (H + λ).",
        "Add a third line to the table, for the node before the split. Then work out G² / (H + λ) on each line.",
        "The gain is (True + False - unsplit) / 2 - γ.",
    )
    ask.solution(
        f"The leaf values are {-G[0]} / {num(H[0] + lam)} and {-G[1]} / {num(H[1] + lam)}, which are {final(values)}.",
        f"The unsplit node has G = {sum(G)} and H = {sum(H)}. The gain is {gain_written_out(G, H, lam)} - {gamma} = "
        f"{final(net)}. " + ("It is positive, so the split is kept." if net > 0 else "So the split is not kept."),
    )


def _totals(values: np.ndarray, goes_true: np.ndarray) -> np.ndarray:
    return np.array([values[goes_true].sum(), values[~goes_true].sum()])


def split_gain(g: np.ndarray, h: np.ndarray, goes_true: np.ndarray, lam: float, gamma: float) -> float:
    return gain(_totals(g, goes_true), _totals(h, goes_true), lam, gamma)


def _random_node(random: Random, g: np.ndarray, on_true_side: int = 2) -> Data:
    """The penalties are sized to the gradients, so that neither is lost beside the gain."""
    goes_true = shuffled(random, np.arange(len(g)) < on_true_side)
    lam, gamma = uniform(random, 2, 0.5, 3) * [1, np.mean(g**2)]
    return {"g": g, "h": uniform(random, len(g), 0.01, 0.25), "goes_true": goes_true, "lam": lam, "gamma": gamma}


@exercise("The gain of a split", minutes=7)
def write_gain(ask: Ask) -> None:
    ask.question(
        "Write `split_gain(g, h, goes_true, lam, gamma)`. The arrays `g` and `h` hold the gradient and the curvature "
        "of each row in a node. They may come from any loss, but every curvature is positive. The array `goes_true` "
        "holds `True` for each row that a split sends to its True side, and `False` for the others. Each side has at "
        "least one row.",
        "`lam` is λ, the penalty on squared leaf values, and `gamma` is γ, the price of a leaf. Either may be 0. "
        f"Return the gain of the split after γ is subtracted, even if it is negative. {GAIN}",
    )
    step = "Find G² / (H + λ) for each side and for the whole node. Combine them, halve, and subtract γ."
    function = ask.function("split_gain", split_gain, step)
    halves, alternate = np.array([True, True, False, False]), np.array([True, False, False, True])
    function.example("no penalties", **FOUR_ROWS, goes_true=halves, lam=0.0, gamma=0.0)
    function.example("both penalties", **FOUR_ROWS, goes_true=halves, lam=2.0, gamma=0.25)
    function.example("a poor split", **FOUR_ROWS, goes_true=alternate, lam=1.0, gamma=0.5)

    random = ask.random
    gradients = responses(random)
    for kind in ("negative values", "values of both signs", "tiny values", "huge values", "many values"):
        function.hidden(f"gradients with {kind}", **_random_node(random, gradients[kind]))
    ordinary = gradients["ordinary values"] / 20 - 1
    function.hidden("one row on a side", **_random_node(random, ordinary, on_true_side=len(ordinary) - 1))
    function.hidden("no penalties", **_random_node(random, ordinary) | {"lam": 0.0, "gamma": 0.0})
    function.hidden("a negative gain", **_random_node(random, ordinary) | {"gamma": 100 + random.random()})
    node = _random_node(random, ordinary)
    function.hidden("tiny curvatures", **node | {"h": node["h"] / HUGE, "lam": 0.0})
    function.hidden("sides that want the same value", **node | {"g": 3 * node["h"]})
    before_gamma = split_gain(node["g"], node["h"], node["goes_true"], lam=0, gamma=0)
    function.hidden("a gain close to zero", **node | {"lam": 0.0, "gamma": before_gamma + NEAR})

    @function.mistake("no_half", NO_HALF)
    def no_half(g: np.ndarray, h: np.ndarray, goes_true: np.ndarray, lam: float, gamma: float) -> float:
        return 2 * split_gain(g, h, goes_true, lam, 0) - gamma

    @function.mistake("node_left_out", NO_NODE)
    def no_node(g: np.ndarray, h: np.ndarray, goes_true: np.ndarray, lam: float, gamma: float) -> float:
        return split_gain(g, h, goes_true, lam, gamma) + g.sum() ** 2 / (h.sum() + lam) / 2

    @function.mistake("two_lambdas", TWO_LAMBDAS)
    def two_lambdas(g: np.ndarray, h: np.ndarray, goes_true: np.ndarray, lam: float, gamma: float) -> float:
        return _with_two_lambdas(_totals(g, goes_true), _totals(h, goes_true), lam, gamma)

    @function.mistake("squares_first", "You squared each gradient and then added. Add first, and square the total.")
    def squares_first(g: np.ndarray, h: np.ndarray, goes_true: np.ndarray, lam: float, gamma: float) -> float:
        sides = _totals(g**2, goes_true) / (_totals(h, goes_true) + lam)
        return (sides.sum() - np.sum(g**2) / (h.sum() + lam)) / 2 - gamma

    function.mistake("no_lambda", NO_LAMBDA)(lambda g, h, side, lam, gamma: split_gain(g, h, side, 0, gamma))
    function.mistake("no_gamma", NO_GAMMA)(lambda g, h, side, lam, gamma: split_gain(g, h, side, lam, 0))
    function.mistake("gamma_halved", HALF_GAMMA)(lambda g, h, side, lam, gamma: split_gain(g, h, side, lam, gamma / 2))
    function.mistake("never_negative", "You returned 0 in place of a negative gain. Return the gain as it is.")(
        lambda *arguments: max(split_gain(*arguments), 0)
    )
    ask.hints(
        "`g[goes_true].sum()` is G on the True side. `~goes_true` marks the False side.",
        "The same term, G² / (H + λ), is needed three times. Write a small function for it inside yours.",
    )
    ask.solution(
        "One small function gives G² / (H + λ) for any set of rows. It is used for the two sides and for the whole "
        "node, so each of the three gets λ exactly once."
    )
