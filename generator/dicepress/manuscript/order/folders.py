"""Order from folders: each is a branch, opened by its README, its index or its namesake."""

import posixpath
from collections.abc import Iterable

from dicepress.core.text import slug
from dicepress.manuscript.order.branches import Branch
from dicepress.prose.names import file_parts, file_title, is_front_page, without_number


def by_folder(files: Iterable[str]) -> Branch:
    folders = {"": Branch()}

    def branch_of(folder: str) -> Branch:
        if folder not in folders:
            folders[folder] = Branch(title=file_title(folder), folder=folder)
            branch_of(posixpath.dirname(folder)).children.append(folders[folder])
        return folders[folder]

    for file in files:
        branch_of(posixpath.dirname(file)).children.append(Branch(file))
    root = folders[""]
    # A file from outside chapters/ stands level with those in it.
    root.children = [
        each
        for child in root.children
        for each in (child.children if child.folder.casefold() == "chapters" else [child])
    ]
    _open_folders(root)
    return root


def _name(path: str) -> str:
    return slug(without_number(file_parts(path)[-1]))


def _open_folders(branch: Branch) -> None:
    branch.children.sort(key=lambda child: not (child.file and is_front_page(child.file)))
    beside = {_name(child.file): child for child in branch.children if child.file}
    for folder in [child for child in branch.children if child.folder]:
        name = _name(folder.folder)
        inside = [each for each in folder.children if each.file]
        openers = [each for each in inside if is_front_page(each.file)]
        openers += [each for each in inside if _name(each.file) == name]
        if opener := beside.pop(name, None):
            branch.children.remove(folder)
            branch.children[branch.children.index(opener)] = folder
            folder.file = opener.file
        elif openers:
            folder.children.remove(openers[0])
            folder.file = openers[0].file
        _open_folders(folder)
