"""Which files are chapters, in what order, and how they nest."""
