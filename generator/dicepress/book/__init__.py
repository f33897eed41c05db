"""A book's folder, its settings and its rules."""
