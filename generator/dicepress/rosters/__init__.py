"""Spreadsheets as data."""
