"""How the kernels are compiled.

Without reference counting (`_nrt`), which would cost a helper more than its own work. A kernel
therefore makes no arrays, and is handed its room to work.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., object])


def _compiled(function: _Function, **options: Any) -> _Function:
    return cast(_Function, njit(function, **options))


def helper(function: _Function) -> _Function:
    """For kernels in the same file: Numba's cache misses edits to any other."""
    return _compiled(function, _nrt=False, forceinline=True)


def kernel(function: _Function) -> _Function:
    try:
        return _compiled(function, _nrt=False, nogil=True, cache=True)
    except RuntimeError:  # There is nowhere to store compiled code, which costs only time.
        return _compiled(function, _nrt=False, nogil=True)
