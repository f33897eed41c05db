"""What a game is: positions, moves, chances and a payoff."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from dicepress.values.chance import Number

Position = TypeVar("Position", bound=Hashable)
Move = TypeVar("Move")


class Game(ABC, Generic[Position, Move]):
    """A game for one player, or for two who are opposed, with nothing hidden.

    A position is any value that cannot change, such as a tuple. Where only the dice act, offer
    a single move.
    """

    @abstractmethod
    def start(self) -> Position:
        """The position in which play begins."""

    @abstractmethod
    def moves(self, position: Position) -> Iterable[Move]:
        """The legal moves, or none once play is over. Of equally good moves the first is played."""

    @abstractmethod
    def chances(
        self, position: Position, move: Move
    ) -> Iterable[tuple[Position, Number] | tuple[Position, Number, Number]]:
        """Each position that the move can lead to, with its chance and perhaps a reward.

        Rewards are added to the payoff. For scripts, a method `outcome_names(position, move)`
        may name these outcomes, in the same order.
        """

    @abstractmethod
    def payoff(self, position: Position) -> Number:
        """What a finished game is worth to the first player."""

    def player(self, position: Position) -> int:
        """Who chooses here: 0 plays for a high payoff, and 1 for a low one."""
        return 0
