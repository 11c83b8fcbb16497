"""The engine's own exercises. They stand in for lesson 2, under some of its ids, and release in a moment."""

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import exercise, final, listed

HINTS = ("Find the mean.", "Square the deviations.")


def q_of(y):
    return float(np.sum((np.array(y) - np.mean(y)) ** 2))


def draw_node(random):
    return {"y": random.sample(range(1, 99), 5)}


@exercise("Question 1", id="check1", data={"y": [3, 5, 8]})
@exercise("Question 3", id="check3", data={"y": [2, 5, 6, 7]})
@exercise("Your node", id="own_node", draw=draw_node)
@exercise("Your other node", id="own_constant", draw=draw_node)
def mean_and_q(ask, y):
    n, q = len(y), q_of(y)
    ask.question(f"Find the mean and Q of {listed(y)}.")
    centre = ask.number(f"{ask.id}_mean", sum(y) / n, "Add, and divide.")
    centre.mistake("total", sum(y), "That is the total.")
    answer = ask.number(f"{ask.id}_q", q, "Square, and add.")
    if ask.id == "own_node":
        answer.follows("np.sum((y - centre) ** 2)", centre=centre, y=y)
    answer.mistake("divide_by_n", q / n, "That is what dividing by n gives.")
    answer.mistake("divide_by_n_minus_1", q / (n - 1), "That is what dividing by n - 1 gives.")
    ask.hints(*HINTS)
    ask.solution(f"Q is {final(q)}.")


@exercise("Deviations", data={"y": [1, 6, 7, 10]})
def first_q(ask, y):
    ask.question(f"List the deviations of {listed(y)}, and find Q.")
    deviations = ask.answer("first_deviations", ListOf(Number()), y - np.mean(y), "Subtract the mean.")
    deviations.mistake("reversed", np.mean(y) - y, "That is the other way round.")
    ask.number("first_q", q_of(y), "Square, and add.").mistake("divide_by_n", q_of(y) / 4, "That divides by n.")
    ask.hints(*HINTS)


@exercise("The shortcut", data={"y": [1, 2, 6, 9]})
def shortcut(ask, y):
    ask.question(f"Find the sum of the raw squares of {listed(y)}, and Q.")
    ask.number("shortcut_squares", np.dot(y, y), "Square, and add.").mistake("total", sum(y), "That is the total.")
    ask.number("shortcut_q", q_of(y), "Subtract.").mistake("uncentred", np.dot(y, y), "That subtracts nothing.")
    ask.hints(*HINTS)


@exercise("Write Q", id="write_node_impurity")
@exercise("Write it again", id="write_total_impurity")
def write_q(ask):
    name = ask.id.removeprefix("write_")
    ask.question(f"Write `{name}(y)`.")
    function = ask.function(name, q_of, "Square, and add.", seconds=5)
    function.example("two rows", y=np.array([1.0, 7.0]))
    function.example("three rows", y=np.array([1.0, 2.0, 7.0]))
    for kind, size in {"a node of one row": 1, "a small node": 3, "a large node": 20}.items():
        function.hidden(kind, y=np.array([ask.random.uniform(-9, 9) for _ in range(size)]))

    @function.mistake("divide_by_n", "That is the mean of the squares.")
    def variance(y):
        return np.var(y)

    ask.hints(*HINTS)
