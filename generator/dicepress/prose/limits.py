"""Limits on what a chapter, its images and a roster may hold."""

from dicepress.core.limits import Limit

PARAGRAPH_SIZE = Limit("paragraph_characters", 50_000, "characters")
IMAGE_SIZE = Limit("image_megapixels", 80, "megapixels")
ROSTER_CELLS = Limit("roster_cells", 200_000, "cells")
WORKBOOK_SIZE = Limit("workbook_megabytes", 30, "megabytes once unpacked")

LIMITS = (PARAGRAPH_SIZE, IMAGE_SIZE, ROSTER_CELLS, WORKBOOK_SIZE)

# Not a setting: browsers and WeasyPrint have their own ends to nesting.
DEEPEST = 60
