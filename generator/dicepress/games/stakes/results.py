"""What the questions return. Each figure is worked out only when it is asked for."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

from dicepress.games.stakes import answers, arguments, rules, styles
from dicepress.games.stakes.outcomes import Bounds, Number, Outcomes, Position
from dicepress.games.stakes.rules import Hand, Rules
from dicepress.mechanics.interface import DicepressError, Distribution, Pool, chance, show


class Raising:
    """One roll of a pool against some stakes, before any question of paying."""

    def __init__(self, pool: Pool, target: int) -> None:
        self._pool = pool
        self._target = target

    def using(self, dice: int) -> Number:
        """The chance that at most this many dice can raise."""
        kept = arguments.whole(dice, "The number of dice", 1)
        return chance(self._pool.best(kept).beats(self._target))

    @property
    def chance(self) -> Number:
        return self.using(len(self._pool) or 1)

    @property
    def dice(self) -> Distribution:
        return Distribution.from_chances(self._fewest or {0: Fraction(1)})

    @property
    def cost(self) -> Distribution:
        costs = {dice - 1: share for dice, share in self._fewest.items()}
        return Distribution.from_chances(costs or {0: Fraction(1)})

    @cached_property
    def _fewest(self) -> Mapping[int, Fraction]:
        """The chance that each number of dice is the fewest, given that some number will do."""
        within = [Fraction(0), *(Fraction(self.using(n + 1)) for n in range(len(self._pool)))]
        exactly = {n: within[n] - within[n - 1] for n in range(1, len(within))}
        return {n: share / within[-1] for n, share in exactly.items() if share}

    def __fingerprint__(self) -> object:
        return self._pool, self._target

    def __str__(self) -> str:
        if not self.chance:
            return "cannot raise"
        return f"raises {show(self.chance)}, at an average cost of {show(self.cost.mean)}"


class Contest:
    """An exchange or a conflict, seen from the side that moves first."""

    def __init__(
        self, game: Rules, first: Hand, second: Hand, ante: int, stakes: int, within: float | None
    ) -> None:
        self._question = game, first, second, ante, stakes
        self._within = within
        self._giving_in = styles.may_give_in(first) or styles.may_give_in(second)

    @cached_property
    def _bounds(self) -> Bounds:
        game, first, second, ante, stakes = self._question
        start = Position(first, second, rules.to_beat(game, stakes) if stakes else ante, not stakes)
        (rolling,) = answers.bounds(game, [start], self._within)
        return rolling.at_least(styles.worth_of_giving_in(first)) if stakes else rolling

    @property
    def value(self) -> Number:
        return chance(self._bounds.middle)

    @property
    def error_bound(self) -> Number:
        """How far `value` may be from the truth."""
        return chance(0.0 if self._within is None else self._bounds.error)

    @property
    def win(self) -> Number:
        return chance(self._outcomes.win if self._giving_in else self.value)

    @property
    def lose(self) -> Number:
        return chance(self._outcomes.lose if self._giving_in else 1 - self.value)

    @property
    def gives_in(self) -> Number:
        return chance(self._outcomes.gives_in if self._giving_in else 0.0)

    @property
    def opponent_gives_in(self) -> Number:
        return chance(self._outcomes.opponent_gives_in if self._giving_in else 0.0)

    @property
    def length(self) -> Distribution:
        return _spread(self._outcomes.length)

    @property
    def raises(self) -> Distribution:
        return _spread(self._outcomes.raises)

    @property
    def final_stakes(self) -> Distribution:
        return _spread(self._outcomes.final_stakes)

    @property
    def resources_spent(self) -> Distribution:
        return _spread(self._outcomes.resources_spent[0])

    @property
    def opponent_resources_spent(self) -> Distribution:
        return _spread(self._outcomes.resources_spent[1])

    @property
    def setbacks_taken(self) -> Distribution:
        return _spread(self._outcomes.setbacks_taken[0])

    @property
    def opponent_setbacks_taken(self) -> Distribution:
        return _spread(self._outcomes.setbacks_taken[1])

    @property
    def minions_removed(self) -> Distribution:
        return _spread(self._outcomes.minions_removed)

    @property
    def exchanges(self) -> Distribution:
        return _spread(self._outcomes.exchanges)

    @cached_property
    def _outcomes(self) -> Outcomes:
        if self._within is not None:
            # Nearly equal moves can lead to quite different play, so no bound carries over.
            held = ".value when a side may give in" if self._giving_in else ".win, .lose and .value"
            raise DicepressError(
                f"An answer with within= has only {held}. No bound is proven for the rest.",
                fix="For this figure, ask again without within=.",
            )
        return answers.outcomes(*self._question)

    def __fingerprint__(self) -> object:
        return self._question, self._within

    def __str__(self) -> str:
        if self._giving_in and self._within is not None:
            return f"worth {show(self.value)} of a win to the first side"
        text = f"the first side wins {show(self.win)} and loses {show(self.lose)}"
        if not self._giving_in:
            return text
        return (
            f"{text} outright; it gives in {show(self.gives_in)} and the other side "
            f"{show(self.opponent_gives_in)}; worth {show(self.value)} of a win"
        )


def _spread(chances: Mapping[int, Number]) -> Distribution:
    return Distribution.from_chances(chances)
