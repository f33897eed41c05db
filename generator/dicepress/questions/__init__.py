"""The question language: its sandbox, filters, figure calls and errors."""
