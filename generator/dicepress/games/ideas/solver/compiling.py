"""How the kernels are compiled."""

from dicepress.mechanics.own_solvers import helper, kernel

__all__ = ["helper", "kernel"]
