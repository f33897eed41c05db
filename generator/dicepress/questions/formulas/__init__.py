"""Formulas and `read_roll`: questions that are asked of every way that some dice can fall."""
