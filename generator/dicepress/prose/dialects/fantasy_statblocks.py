"""Obsidian's `statblock` fence. Each game has keys of its own, so most go by their shape."""

import re
from collections.abc import Mapping
from typing import Any

from dicepress.core.text import key_name
from dicepress.prose.marks import unliteral
from dicepress.prose.names import file_title
from dicepress.prose.stat_blocks.value import Labelled, StatBlock, is_score

_FENCE = re.compile(r"^```statblock[ \t]*\n(.*?)^```", re.MULTILINE | re.DOTALL)
_BASES = ("monster", "creature", "extends")
_UNPRINTED = re.compile(
    r"layout|columns?|forcecolumns|column(?:width|height)|dice|render|export|bestiary|player|"
    r"statblock.*|tags|alias(?:es)?|css_?class(?:es)?|obsidian.*|notetype|publish|created|updated|"
    r"levelordinal|image|token|name|title|monster|creature|extends|homebrewery"
)
_KIND = re.compile(r"size|type|subtype|role|alignment|(?:rare|trait)_\d+")
_TEXT = re.compile(r"desc(?:ription)?|flavou?r(?:_text)?|text|traits|abilities_(?:top|mid|bot)")
_SHORT_LISTS = ("saves", "skillsaves", "skills")
_ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
_LABELS = {"skillsaves": "Skills", "modifier": "Initiative", "sourcebook": "Source"}
# The first is kept for the plugin's encounter tracker, and the second is what a layout prints.
_REPEATED = {"ac": "armorclass", "hp": "health", "modifier": "perception", "source": "sourcebook"}
_DETAILS = {"ac": "ac_class", "hp": "hit_dice"}
_REFERENCE = "\ue000"
_LONGEST, _DEEPEST = 100_000, 10


def read_fence(text: str, env: Mapping[str, Any]) -> StatBlock | None:
    fields = _fields(text)
    if fields is None:
        env["warn"](
            f"The statblock starting '{_flat(unliteral(text))[:40]}' cannot be read, so it is "
            "printed as code. Write each entry as name: value, in quotes if the value has a colon."
        )
        return None
    fields = _with_base(fields, env, _DEEPEST)
    fields.setdefault("name", env["front_matter"].get("name") or file_title(env["file"]))
    return _stat_block({key: value for key, value in fields.items() if _flat(value)})


def _fields(text: str) -> dict[str, Any] | None:
    import yaml

    # To YAML, a wikilink is a list of lists, and the signs of an answer are an anchor.
    text = re.sub(r"(?m)(?<=[:-] )(!?\[\[[^\n\"]*\]\])[ \t]*$", r'"\1"', text)
    text = text.replace("&#x", _REFERENCE)
    try:
        events = yaml.parse(text, yaml.BaseLoader)
        if len(text) > _LONGEST or any(isinstance(each, yaml.AliasEvent) for each in events):
            return None
        fields = _restored(yaml.load(text, yaml.BaseLoader), _DEEPEST)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    return fields if isinstance(fields, dict) else None


def _restored(value: Any, depth: int) -> Any:
    if not depth:
        raise ValueError("Too deep")
    if isinstance(value, dict):
        return {_restored(key, 1): _restored(each, depth - 1) for key, each in value.items()}
    if isinstance(value, list):
        return [_restored(each, depth - 1) for each in value]
    return "" if value in (None, "null", "~") else value.replace(_REFERENCE, "&#x")


def _with_base(fields: dict[str, Any], env: Mapping[str, Any], depth: int) -> dict[str, Any]:
    """A fence may name a note's creature, and change, add to (`+`) or cut (`-`) its entries."""
    name = next((_flat(fields[key]) for key in _BASES if key in fields), "").strip("[]")
    base = _creature(name, env, depth) if name and depth else {}
    if name and not base:
        env["warn"](
            f"The statblock of '{name[:60]}' lacks its figures: no note of that name has them, and "
            "the plugin's own bestiary is not in the book. Write them in the statblock."
        )
    merged = ({"name": name} if name else {}) | base
    for key, value in fields.items():
        old, new = _listed(merged.get(key[:-1], [])), _listed(value)
        if key.endswith("+"):
            merged[key[:-1]] = old + new
        elif key.endswith("-"):
            merged[key[:-1]] = [each for each in old if _name(each) not in map(_name, new)]
        else:
            merged[key] = value
    return merged


def _creature(name: str, env: Mapping[str, Any], depth: int) -> dict[str, Any]:
    own = env["front_matter"]
    if key_name(str(own.get("name", ""))) == key_name(name) and own.get("statblock") != "inline":
        return dict(own)
    front_matter, text = env["note"](name)
    for fence in _FENCE.findall(text):
        fields = _fields(fence) or {}
        if name not in (_flat(fields.get(key, "")) for key in _BASES):
            return _with_base(fields, env, depth - 1)
    return dict(front_matter) if front_matter.get("statblock") else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _name(entry: Any) -> str:
    return _flat(entry.get("name", "") if isinstance(entry, dict) else entry)


def _flat(value: Any, *, signed: bool = False) -> str:
    """Any value on one line."""
    if isinstance(value, dict):
        if "name" in value or "desc" in value:
            return " ".join(filter(None, (_flat(each, signed=signed) for each in _in_order(value))))
        pairs = ((_label(key), _flat(each, signed=signed)) for key, each in value.items())
        return ", ".join(f"{label} {text}" for label, text in pairs if text)
    if isinstance(value, list):
        return ", ".join(filter(None, (_flat(each, signed=signed) for each in value)))
    text = " ".join(str(value).split())
    return f"+{text}" if signed and text.isdecimal() else text


def _in_order(entry: dict[str, Any]) -> list[Any]:
    others = ({key: each} for key, each in entry.items() if key not in ("name", "desc"))
    return [entry.get("name", ""), entry.get("desc", ""), *others]


def _label(key: str) -> str:
    if key in ("ac", "hp", "cr", "xp", "pd", "md", "hd", "dc", "mv", "al", "lv", "mp"):
        return key.upper()
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key)
    return _LABELS.get(key, words[:1].upper() + words[1:])


def _stat_block(fields: dict[str, Any]) -> StatBlock:
    block = StatBlock(_flat(fields.get("name", "")), scores=[[]])
    for key, value in fields.items():
        word = key.lower()
        if _UNPRINTED.fullmatch(word) or _REPEATED.get(word) in fields or _KIND.fullmatch(word):
            continue
        if any(word == detail and main in fields for main, detail in _DETAILS.items()):
            continue
        if detail := _flat(fields.get(_DETAILS.get(word, ""), "")):
            value = f"{_flat(value)} ({detail})"
        _place(block, key, value, fields)
    kinds = {key: _flat(value) for key, value in fields.items() if _KIND.fullmatch(key.lower())}
    creature = " ".join(kinds.pop(key) for key in ("size", "type") if key in kinds)
    kind = ", ".join(filter(None, [creature, *kinds.values()]))
    block.kind = kind[:1].upper() + kind[1:]
    if image := _flat(fields.get("image", "")):
        block.text.append(f"![[{image.strip('![]')}]]")
    return block


def _place(block: StatBlock, key: str, value: Any, fields: dict[str, Any]) -> None:
    word, entries = key.lower(), list(map(_named, _listed(value)))
    flat = _flat(value, signed=word in (*_SHORT_LISTS, "modifier"))
    has_entries = any(isinstance(each, dict) and "desc" in each for each in entries)
    if word in ("stats", "abilitymods") and (scores := _abilities(word, value, fields)):
        block.scores.append(scores)
    elif _TEXT.fullmatch(word):
        block.text.append(_entries(entries))
    elif word in _REPEATED.values() and has_entries:
        named = (each for each in entries if isinstance(each, dict))
        pairs = ((_name(each), _flat(_in_order(each)[1:])) for each in named)
        block.lines += [(label, text.removeprefix(f"{label} ")) for label, text in pairs if text]
    elif word in _SHORT_LISTS or not (has_entries or word == "spells"):
        if is_score(unliteral(flat)) or (word in _DETAILS and len(flat) < 25):
            block.scores[0].append((_label(key), flat))
        else:
            block.lines.append((_label(key), flat.removeprefix(f"{_label(key)} ")))
    else:
        block.sections.append((_label(key), _entries(entries)))


def _abilities(word: str, value: Any, fields: dict[str, Any]) -> list[Labelled]:
    """Only a layout knows what a bare list's figures are called. The plugin's own two have six."""
    entries = _listed(value)
    if all(isinstance(each, dict) and "desc" not in each for each in entries):
        return [(_label(key), _flat(figure)) for each in entries for key, figure in each.items()]
    if len(entries) != len(_ABILITIES):
        return []
    figures = [_flat(each, signed=word == "abilitymods").replace("-", "−") for each in entries]
    is_5e = word == "stats" and re.search(r"(?i)5e|^basic$", _flat(fields.get("layout", "5e")))
    if is_5e and all(re.fullmatch(r"[1-9][0-9]?", each) for each in figures):
        figures = [f"{each} ({int(each) // 2 - 5:+})".replace("-", "−") for each in figures]
    return list(zip(_ABILITIES, figures, strict=True))


def _named(entry: Any) -> Any:
    """The plugin's first form of an entry was `[name, description]`."""
    if isinstance(entry, list) and len(entry) > 1:
        return {"name": entry[0], "desc": entry[1:]}
    return entry


def _entries(entries: list[Any]) -> str:
    passages = []
    for entry in map(_named, entries):
        if not isinstance(entry, dict):
            passages.append(entry.strip() if isinstance(entry, str) else _flat(entry))
            continue
        if "name" not in entry and "desc" not in entry:
            passages += [f"{_label(key)}: {_flat(value)}" for key, value in entry.items()]
            continue
        name, text, *others = _in_order(entry)
        name, text = _flat(name), text.strip() if isinstance(text, str) else _flat(text)
        stop = "." if name[-1:].isalnum() or name.endswith(")") else ""
        lead = f"<em><strong>{name}{stop}</strong></em> " if name else ""
        passages.append(lead + re.sub(r"(?<!\n)\n(?!\n)", "  \n", text))
        for other in others:
            ((key, value),) = other.items()
            passages.append(_entries(_listed(value)) if key == "traits" else _flat(other))
    return "\n\n".join(filter(None, passages))
