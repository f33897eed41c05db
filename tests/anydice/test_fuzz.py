"""Damaged programs get an answer or a placed message, and never a crash."""

import random
import re

from anydice_programs import random_program
from dicepress import DicepressError, anydice

SIGNS = "dD@#!^-+*/=<>&|()[]{},:.\\\"'%;?_X07ké٣²“\n\r\x00\ud800 "
WORDS = """output named function: result: loop over if else set to legacy Output d{} {} :s :n ..
    99999999999 10^40 "[X]" """
PIECES = [*SIGNS, *WORDS.split(), '"explode depth"']


def damaged(seed, text=None):
    chance = random.Random(seed)
    words = re.findall(r"\w+|\s+|.", text or random_program(seed))
    if chance.random() < 0.3:
        words = chance.choices(PIECES, k=chance.randrange(1, 9))
    for _ in range(chance.randrange(1, 4)):
        at = chance.randrange(len(words) + 1)
        words[at : at + chance.choice([0, 1, 1, 4])] = chance.choices(
            chance.choice([PIECES, words or PIECES]), k=chance.randrange(3)
        )
    return "".join(words)


def refusal(text):
    try:
        str(anydice(text))
    except DicepressError as error:
        return error
    return None


def test_damaged_programs(use):
    use(limits={"anydice_work": 20})
    errors = {text: error for text in map(damaged, range(300)) if (error := refusal(text))}
    assert 100 < len(errors) < 300
    for text, error in errors.items():
        assert error.line, text
        assert error.fix, text
