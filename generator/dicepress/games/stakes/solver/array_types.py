"""The arrays that the solver and its kernels pass to one another."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Tree: TypeAlias = tuple[Ints, Ints, Ints, Floats]
