"""The fast solver of Raising stakes. It loads NumPy and Numba, so only `answers` imports it."""
