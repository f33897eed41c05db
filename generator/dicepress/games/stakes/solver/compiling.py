"""How the kernels are compiled. A kernel calls only those of its own file.

Numba's cache misses edits to any other.
"""

import contextlib
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Tree: TypeAlias = tuple[Ints, Ints, Ints, Floats]


class _Stored(FunctionCache):
    """Numba readies its whole compiler before it loads stored code, which takes half a second.

    Code that makes no arrays needs none of that, and compiling readies it anyway.
    """

    def load_overload(self, sig: object, target_context: object) -> object:
        if not hasattr(self, "_load_overload"):
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        try:
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except OSError:
            return None


def kernel(function: Callable[..., object]) -> Callable[..., Any]:
    """It makes no arrays, and is handed its room to work, so it compiles and loads quickly."""
    options: dict[str, Any] = {
        "nogil": True,
        "error_model": "numpy",
        "_nrt": False,
        "no_cfunc_wrapper": True,
    }
    compiled: Any = numba.njit(**options)(function)
    # There may be nowhere to store compiled code, which costs only time.
    with contextlib.suppress(RuntimeError):
        compiled._cache = _Stored(function)  # type: ignore[no-untyped-call]
    return cast("Callable[..., Any]", compiled)
