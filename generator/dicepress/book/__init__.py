"""A book folder: its settings, rules, questions and chapters."""
