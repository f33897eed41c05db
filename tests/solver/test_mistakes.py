import gc
import inspect
import itertools
from collections import namedtuple
from fractions import Fraction

import pytest

from dicepress import DicepressError, solve
from dicepress.core.errors import TooLargeError
from toy_games import HALF, Walk, Written


def refusal(game, *args, **kwargs):
    with pytest.raises(DicepressError) as caught:
        solve(game, *args, **kwargs)
    return caught.value


def walk_with(**methods):
    return type("Changed", (Walk,), methods)(2, 4)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("name", "answer", "problem"),
    [
        ("chances", [(0, HALF)], "The chances sum to "),
        ("chances", [], "The chances sum to 0, not 1."),
        ("chances", [(0, 2), (4, -1)], "The chance of 4 is -1, which is negative."),
        ("chances", [(0, "1")], "A chance is '1', which is not a number."),
        ("chances", [(0, float("nan"))], "A chance is nan, which is not a finite number."),
        ("chances", [([0], 1)], "[0] cannot be a position, because it can be changed."),
        ("chances", [0, 4], "An outcome is 0."),
        ("chances", {(0, 0): HALF, (4, 0): HALF}, "It returned a dict."),
        ("chances", None, "It returned None."),
        ("moves", None, "It returned None."),
        ("moves", "step", "It returned 'step'."),
        ("player", 2, "The player is 2."),
        ("player", "first", "The player is 'first'."),
        ("payoff", None, "The payoff is None, which is not a number."),
        ("payoff", float("inf"), "The payoff is inf, which is not a finite number."),
    ],
)
def test_a_wrong_answer_names_its_method_and_position(name, answer, problem, exact):
    def method(*arguments):
        return answer

    error = refusal(walk_with(**{name: method}), exact)
    assert error.problem.startswith(problem)
    assert (error.file, error.line) == (__file__, method.__code__.co_firstlineno)
    assert error.place.startswith("position 0" if name == "payoff" else "position 2")
    assert error.fix


@pytest.mark.parametrize("name", ["start", "moves", "chances", "player", "payoff"])
def test_an_exception_names_its_own_line(name):
    line = inspect.currentframe().f_lineno + 3

    def method(*arguments):
        return Fraction(1, 0)

    error = refusal(walk_with(**{name: method}))
    assert error.problem == "ZeroDivisionError: Fraction(1, 0)"
    assert (error.file, error.line) == (__file__, line)


def test_named_tuples_of_two_kinds():
    turn, over = namedtuple("Turn", "score"), namedtuple("Over", "score")

    def game(score):
        return walk_with(
            start=lambda _: turn(1),
            moves=lambda _, at: ["stop"] if type(at) is turn else [],
            chances=lambda *_: [(over(score), 1)],
            payoff=lambda _, at: at.score,
        )

    assert solve(game(2)).value_of(over(5)) == 5
    assert "takes Over(score=1) and Turn(score=1) for the same" in refusal(game(1)).problem


def test_a_start_must_be_unchangeable():
    assert "can be changed" in refusal(walk_with(start=lambda self: [1])).problem


def test_rounded_chances_cannot_give_fractions():
    game = walk_with(chances=lambda *_: [(0, 1 / 3), (4, 2 / 3)])
    assert solve(game).value == pytest.approx(2 / 3)
    assert "cannot give an exact answer" in refusal(game, True).problem


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("rules", "problem"),
    [
        ({"a": (0, {"go": {"a": 1}})}, "Play never ends from here."),
        (
            {"s": (0, {"stop": {0: 1}, "go": {"a": 1}}), "a": (0, {"go": {"a": 1}})},
            "Play never ends from here.",
        ),
        (
            {"s": (0, {"stop": {0: 1}, "go": {"a": 1}}), "a": (1, {"x": {"a": 1}, "y": {1: 1}})},
            "Player 1 can make play go on for ever from here.",
        ),
        (
            {"s": (1, {"stop": {0: 1}, "go": {"a": 1}}), "a": (0, {"x": {"a": 1}, "y": {1: 1}})},
            "Player 0 can make play go on for ever from here.",
        ),
        (
            {
                "a": (0, {"pass": {"b": 1}, "go": {0: 1}}),
                "b": (1, {"pass": {"a": 1}, "go": {1: 1}}),
            },
            "Play never ends from here, because neither player gains by ending it.",
        ),
    ],
)
def test_endless_play(rules, problem, exact):
    error = refusal(Written(rules | {0: 0, 1: 1}), exact)
    assert error.problem == problem
    assert error.place in ("position 'a'", "position 'b'")


def test_a_strategy_must_be_legal_and_end_play():
    game = Written({"a": (0, {"wait": {"a": 1}, "stop": {1: 1}}), 1: 1})
    assert "while the strategy is followed" in refusal(game, first=lambda _: "wait").problem
    illegal = refusal(game, first=lambda _: "jump")
    assert illegal.problem == "The strategy chose 'jump', which is not a legal move."
    assert (illegal.file, illegal.place) == (__file__, "position 'a'")
    assert "A strategy is a function" in refusal(game, first="stop").problem


@pytest.mark.parametrize("power", [12, 20])
def test_a_value_lost_in_rounding_is_an_error(power):
    rare = Fraction(1, 10**power)
    game = Written({"a": (0, {"go": {"a": 1 - 2 * rare, 0: rare, 1: rare}}), 0: 0, 1: 1})
    assert "not sure to 1e-09" in refusal(game).problem
    assert solve(game, exact=True).value == HALF


@pytest.mark.parametrize(
    ("limit", "game", "exact"),
    [
        ("game_positions", Walk(1, 10**9), False),
        ("exact_positions", Walk(1, 10**9), True),
        ("exact_cycle", Walk(1, 100), True),
        ("game_branches", walk_with(moves=lambda *_: itertools.count()), False),
        ("game_branches", walk_with(chances=lambda *_: itertools.repeat((0, HALF))), False),
        (
            "game_megabytes",
            walk_with(
                start=lambda _: "",
                moves=lambda *_: ["write"],
                chances=lambda _, diary, move: [(diary + move * 200, 1)],
            ),
            False,
        ),
    ],
)
def test_limits(use, limit, game, exact):
    use(limits={limit: 50})
    error = refusal(game, exact)
    assert isinstance(error, TooLargeError)
    assert f"--set limits.{limit}=" in error.fix
    assert error.file.endswith(".py")


def test_a_game_just_past_the_limit_is_refused_with_most_of_it_unlisted(use):
    listed = []

    def moves(_, position):
        listed.append(position)
        return [] if max(position) >= 330 else [(1, 0), (0, 1)]

    def chances(_, at, way):
        return [((at[0] + way[0] * n, at[1] + way[1] * n), 1 / 6) for n in range(1, 7)]

    use(limits={"game_positions": 100_000})
    game = walk_with(start=lambda _: (0, 0), moves=moves, chances=chances, payoff=lambda *_: 0)
    assert isinstance(refusal(game), TooLargeError)
    assert len(listed) < 35_000


def test_ctrl_c_is_no_mistake():
    def interrupted(*arguments):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(walk_with(chances=interrupted))
    assert gc.isenabled()


def test_asking_a_solution_wrongly():
    solution = solve(Walk(2, 4))
    with pytest.raises(DicepressError, match="Play is over in position 4"):
        solution.advice(4)
    with pytest.raises(DicepressError, match="is not a position of Walk"):
        solution.value_of({"at": 1})
    with pytest.raises(DicepressError, match="position 'one': TypeError"):
        solution.value_of("one")
    with pytest.raises(DicepressError, match="takes a function"):
        solution.distribution("length")
    assert "needs a game" in refusal(Walk).problem
