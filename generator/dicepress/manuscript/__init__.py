"""A book's chapters, answered and put in order."""
