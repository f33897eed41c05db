"""The fast solvers of Ideas. They load NumPy and Numba, so only `answers` imports them."""
