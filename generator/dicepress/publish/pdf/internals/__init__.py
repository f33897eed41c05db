"""All that relies on WeasyPrint's and pydyf's private parts. A PDF can do without any of it."""
