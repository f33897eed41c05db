"""What the questions return. Each figure is worked out only when it is asked for."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

from dicepress.dice import Distribution, Pool
from dicepress.games.stakes import answers, arguments, rules, styles
from dicepress.games.stakes.outcomes import Outcomes
from dicepress.games.stakes.rules import Hand, Rules
from dicepress.values.chance import ExactChance, FloatChance, Number
from dicepress.values.display import number, percent


class Raising:
    """One roll of a pool against some stakes, before any question of paying."""

    def __init__(self, pool: Pool, target: int) -> None:
        self._pool = pool
        self._target = target

    def using(self, dice: int) -> ExactChance:
        """The chance that at most this many dice can raise."""
        kept = arguments.whole(dice, "The number of dice", 1)
        return ExactChance(self._pool.best(kept).beats(self._target))

    @property
    def chance(self) -> ExactChance:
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
        return f"raises {percent(self.chance)}, at an average cost of {number(self.cost.mean)}"


class Contest:
    """An exchange or a conflict, seen from the side that moves first."""

    def __init__(self, game: Rules, first: Hand, second: Hand, ante: int, stakes: int) -> None:
        self._question = game, first, second, ante, stakes
        self._giving_in = styles.may_give_in(first) or styles.may_give_in(second)

    @cached_property
    def value(self) -> FloatChance:
        game, first, second, ante, stakes = self._question
        if not stakes:
            return FloatChance(answers.value(game, first, second, ante))
        rolling = answers.value(game, first, second, rules.to_beat(game, stakes))
        return FloatChance(max(rolling, styles.worth_of_giving_in(first)))

    @property
    def win(self) -> FloatChance:
        return FloatChance(self._outcomes.win if self._giving_in else self.value)

    @property
    def lose(self) -> FloatChance:
        return FloatChance(self._outcomes.lose if self._giving_in else 1 - self.value)

    @property
    def gives_in(self) -> FloatChance:
        return FloatChance(self._outcomes.gives_in if self._giving_in else 0)

    @property
    def opponent_gives_in(self) -> FloatChance:
        return FloatChance(self._outcomes.opponent_gives_in if self._giving_in else 0)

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
        return answers.outcomes(*self._question)

    def __fingerprint__(self) -> object:
        return self._question

    def __str__(self) -> str:
        text = f"the first side wins {percent(self.win)} and loses {percent(self.lose)}"
        if not self._giving_in:
            return text
        return (
            f"{text} outright; it gives in {percent(self.gives_in)} and the other side "
            f"{percent(self.opponent_gives_in)}; worth {percent(self.value)} of a win"
        )


def _spread(chances: Mapping[int, Number]) -> Distribution:
    return Distribution.from_chances(chances)
