"""What moved between two versions of a book, and the reports of it."""
