"""The loop after a rule change: diff, sweep, tune and check."""
