"""How the games' loops are compiled and stored. Numba is imported only once one is defined."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., object])

# Reference counting (`_nrt`) would cost a small function more than its own work. Without it,
# compiled code makes no arrays, and is handed its room to work.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def helper(function: _Function) -> _Function:
    """For kernels in the same file: Numba's cache misses edits to any other."""
    from numba import njit

    options = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
    return cast(_Function, njit(function, **options))


def kernel(function: _Function) -> _Function:
    from numba import njit

    try:
        compiled = njit(function, nogil=True, cache=True, **_OPTIONS)
    except RuntimeError:  # There is nowhere to store compiled code, which costs only time.
        compiled = njit(function, nogil=True, **_OPTIONS)
    _load_directly(getattr(compiled, "_cache", None))
    return cast(_Function, compiled)


def _load_directly(store: Any) -> None:
    """Numba readies its whole compiler before it loads stored code, which takes half a second.

    Code that makes no arrays needs none of that. The shorter way is private to Numba, so where
    it is missing or fails the usual one is taken.
    """
    usual, direct = (getattr(store, name, None) for name in ("load_overload", "_load_overload"))
    if not (usual and direct):
        return

    def load(*arguments: object, **named: object) -> object:
        try:
            return direct(*arguments, **named)
        except Exception:
            return usual(*arguments, **named)

    store.load_overload = load
