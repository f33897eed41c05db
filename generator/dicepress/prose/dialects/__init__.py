"""Other tools' Markdown, a file for each tool."""
