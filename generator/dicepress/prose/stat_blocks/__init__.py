"""A creature, character or vehicle set out for play, in any game."""
