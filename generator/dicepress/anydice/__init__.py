"""Programs in the language of anydice.com. The interpreter loads when the first one is run."""

from dicepress.anydice.outputs import Outputs
from dicepress.anydice.programs import anydice, is_program, run_program

__all__ = ["Outputs", "anydice", "is_program", "run_program"]
