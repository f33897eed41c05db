"""Limits on what a roster may hold."""

from dicepress.core.limits import Limit

ROSTER_CELLS = Limit("roster_cells", 200_000, "cells")
WORKBOOK_SIZE = Limit("workbook_megabytes", 30, "megabytes once unpacked")

LIMITS = (ROSTER_CELLS, WORKBOOK_SIZE)
