"""The product's stylesheets, turned round for a language that is written from right to left."""

import re

_KEPT = "/* either direction */"
_SIDE = re.compile(r"(?<!art-)\b(left|right)\b")
_FOUR_SIDES = re.compile(r"(?<![\w-])(margin|padding|border-width): ([^;}!]+)")
_VALUE = re.compile(r"[^\s(]*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\S+")


def mirrored(css: str) -> str:
    return "\n".join(line if _KEPT in line else _turned(line) for line in css.split("\n"))


def _turned(line: str) -> str:
    line = _SIDE.sub(lambda side: "left" if side[0] == "right" else "right", line)
    return _FOUR_SIDES.sub(_swapped, line)


def _swapped(found: re.Match[str]) -> str:
    if len(values := _VALUE.findall(found[2])) != 4:
        return found[0]
    top, right, bottom, left = values
    return f"{found[1]}: {top} {left} {bottom} {right} "
