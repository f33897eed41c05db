"""Colours, fonts and drawn dice, for print and the site alike."""
