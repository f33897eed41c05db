"""A page as a list of marks, each with all that is needed to draw it alone."""
