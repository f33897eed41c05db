"""Stored kernels load the short way, and the usual way where Numba has changed."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from dicepress.mechanics.kernels import _load_directly

PROGRAM = """
import numpy as np
from dicepress.mechanics.own_solvers import helper, kernel

@helper
def square(n):
    return n * n

@kernel
def total(numbers):
    found = 0
    for n in numbers:
        found += square(n)
    return found

print(total(np.arange(4)), len(total.stats.cache_hits))
"""


def test_a_second_process_loads_what_the_first_compiled(tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    said = [subprocess.check_output([sys.executable, program], env=env).split() for _ in range(2)]
    assert said == [[b"14", b"0"], [b"14", b"1"]]


@pytest.mark.parametrize(
    ("private", "way"),
    [
        ({"_load_overload": lambda _signature, _context: "short"}, "short"),
        ({"_load_overload": lambda _other_arguments: "short"}, "usual"),
        ({}, "usual"),
    ],
)
def test_the_short_way_is_taken_only_where_it_works(private, way):
    store = SimpleNamespace(load_overload=lambda _signature, _context: "usual", **private)
    _load_directly(store)
    assert store.load_overload("signature", "context") == way
