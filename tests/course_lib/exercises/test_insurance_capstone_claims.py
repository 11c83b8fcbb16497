"""What the capstone's text says about the data is what the data says."""

import re

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from course_lib.data import rand
from course_lib.exercises.insurance_capstone.comparing_models import standard_error
from course_lib.exercises.insurance_capstone.lift import top_lift
from course_lib.figures.insurance_capstone import fold_scores, high_cost_chances, log_predictions
from tests.courses import read_cells
from tests.lessons import ROOT

LESSON = "08-insurance-capstone"
TEXT = "\n".join(cell["source"] for cell in read_cells(ROOT / "source" / LESSON / f"{LESSON}.ipynb")["cells"])
DATA = rand.load()
SPENDING, FOLD = DATA["spending"], DATA["person"] % 5
SPENT = SPENDING > 0


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


def numbers_after(words):
    """The decimals in the rest of the line or sentence."""
    rest = re.search(re.escape(words) + r"(.*?)(\. |\n)", TEXT)[1].replace("−", "-")
    return [float(number) for number in re.findall(r"-?\d+\.\d+", rest)]


def prices_of(model):
    return cross_val_predict(model, rand.matrix(DATA, rand.FACTORS), SPENDING, cv=PredefinedSplit(FOLD))


def fifths(prices):
    """The mean price and the mean bill of each."""
    groups = np.array_split(np.argsort(prices, kind="stable"), 5)
    return np.array([(prices[rows].mean(), SPENDING[rows].mean()) for rows in groups]).T


@pytest.fixture(scope="module")
def glm_prices():
    return prices_of(make_pipeline(StandardScaler(), PoissonRegressor(alpha=0)))


def test_spending_is_as_skewed_as_the_text_says():
    assert f"The median year costs {np.median(SPENDING):.0f} dollars, but the mean is {SPENDING.mean():.0f}." in TEXT
    squares = np.sort((SPENDING - SPENDING.mean()) ** 2)
    assert squares[-10:].sum() > squares.sum() / 2


def test_age_changes_severity_more_than_chance_and_interacts_with_sex():
    young, old = SPENDING[DATA["age"] < 18], SPENDING[DATA["age"] > 50]
    assert f"from {np.mean(young > 0):.2f} to {np.mean(old > 0):.2f}" in TEXT
    assert f"from {young[young > 0].mean():.0f} dollars to {old[old > 0].mean():.0f}" in TEXT
    boys, girls, men, women = (SPENDING[2 * (DATA["age"] >= 18) + DATA["female"] == kind].mean() for kind in range(4))
    assert girls <= boys and women > 1.2 * men


def test_the_rating_factors_identify_people():
    factors = rand.matrix(DATA, [name for name in rand.FACTORS if name != "age"])
    profile = np.unique(factors, axis=0, return_inverse=True)[1].ravel()
    people_with = np.bincount(np.unique(np.column_stack([profile, DATA["person"]]), axis=0)[:, 0])
    assert f"In {np.mean(people_with[profile] == 1):.0%} of the rows" in TEXT


def test_folds_by_row_put_the_worst_model_first():
    models = ["Tree of depth 4", "Linear model", "Forest, leaves of 1 row"]
    by_row, by_person = (
        [r2_score(np.log(SPENDING[SPENT]), log_predictions(model, way)) for model in models] for way in (False, True)
    )
    assert np.argmax(by_row) == np.argmin(by_person) == 2


def test_the_worked_comparison_holds_the_real_scores():
    boosting, linear = fold_scores("Boosting"), fold_scores("Linear model")
    gains = boosting - linear
    for row, scores in {"| Boosting |": boosting, "| Linear model |": linear, "| **Difference** |": gains}.items():
        assert numbers_after(row) == pytest.approx([*scores, scores.mean()], abs=0.001)
    assert standard_error(gains) == pytest.approx(0.0036, abs=0.0002)
    assert np.ptp(linear) > gains.mean()  # which is why the unpaired reasoning misleads


@pytest.mark.parametrize(("model", "sign"), [("Tree of depth 4", -1), ("Forest", 1), ("Boosting", 1)])
def test_each_difference_from_the_linear_model_is_clear_and_has_one_sign(model, sign):
    gains = sign * (fold_scores(model) - fold_scores("Linear model"))
    assert gains.min() > 0 and gains.mean() > 2 * standard_error(gains)


def test_the_nurse_needs_seven_calls_for_each_high_cost_year():
    costly, chances = high_cost_chances()
    assert np.mean(chances[costly] >= 0.08) > 0.5 > np.mean(chances[costly] >= 0.09)
    assert round(1 / costly[chances >= 0.08].mean()) == 7
    assert np.sum(chances >= 0.5) < 10


def test_the_lift_charts_are_as_described(glm_prices):
    charged, spent = fifths(glm_prices)
    assert spent[-1] > 5 * spent[0] and charged == pytest.approx(spent, rel=0.2)
    charged, spent = fifths(prices_of(DecisionTreeRegressor(random_state=0)))
    assert charged[0] == 0 and round(charged[-1] / spent[-1]) == 4


def test_the_model_memo_reports_real_results(glm_prices):
    boosted = prices_of(HistGradientBoostingRegressor(max_depth=3, learning_rate=0.05, early_stopping=False))
    folds = np.equal.outer(range(5), FOLD)
    glm, boosting = (
        np.array([top_lift(prices[rows], SPENDING[rows], rows.sum() // 5) for rows in folds])
        for prices in (glm_prices, boosted)
    )
    gains = boosting - glm
    assert numbers_after("minus the GLM's was") == pytest.approx(gains, abs=0.01)
    assert numbers_after("Its mean gain was") == pytest.approx([gains.mean(), standard_error(gains)], abs=0.01)
    assert [glm.mean(), boosting.mean()] == pytest.approx([2, 2], abs=0.05)
    assert glm_prices.sum() == pytest.approx(SPENDING.sum(), rel=0.01)
    memo = TEXT[TEXT.index("**I recommend") : TEXT.index("**Marking scheme**")]
    assert 200 <= len(memo.split()) <= 300
