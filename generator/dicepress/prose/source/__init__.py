"""A chapter's text before its questions are answered."""
