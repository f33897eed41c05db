"""Chapters as designers write them, read into one clean form of HTML."""
