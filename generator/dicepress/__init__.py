"""Exact odds, a rulebook and a website from one file of tabletop rules."""
