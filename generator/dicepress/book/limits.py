"""Limits on what a book may ask of the machine."""

from dicepress.core.limits import Limit

FILE_SIZE = Limit("file_megabytes", 50, "megabytes")
TEXT_SIZE = Limit("text_megabytes", 5, "megabytes of text")
TABLE_CELLS = Limit("table_cells", 5_000, "cells")
CHAPTER_STEPS = Limit("chapter_steps", 1_000_000, "steps")
CALCULATOR_DICE = Limit("calculator_dice", 30, "dice in the site's calculator")
CALCULATOR_SIDES = Limit("calculator_sides", 100, "sides on a die in the site's calculator")

LIMITS = (FILE_SIZE, TEXT_SIZE, TABLE_CELLS, CHAPTER_STEPS, CALCULATOR_DICE, CALCULATOR_SIDES)
