"""Size limits. Each layer declares its own; a book raises them under [limits]."""

from dataclasses import dataclass

from dicepress.core.errors import TooLargeError
from dicepress.core.run import this_run


@dataclass(frozen=True)
class Limit:
    name: str
    default: int
    unit: str

    @property
    def value(self) -> int:
        return this_run().limits.get(self.name, self.default)

    def check(self, size: float, what: str, reduce: str) -> None:
        """Refuse `what` if `size` is past the limit. `reduce` says how to make it smaller."""
        if size > self.value:
            raise self.refusal(what, reduce)

    def refusal(self, what: str, reduce: str) -> TooLargeError:
        return TooLargeError(
            f"{what} is past the limit of {self.value:,} {self.unit}.",
            fix=f"{reduce} Or raise the limit: --set limits.{self.name}={self.value * 4}, "
            f"or {self.name} under [limits] in book.toml.",
        )
