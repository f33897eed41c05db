"""Decks of cards: sheets to cut, single cards for a printer, and pictures for a screen."""
