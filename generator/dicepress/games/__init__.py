"""The built-in games. Each plugs in as a designer's own does: `Settings` and `Questions`."""
