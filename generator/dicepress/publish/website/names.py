"""Which pages the site has, and what their files are called."""

from dicepress.manuscript.manuscript import Chapter, Manuscript

HOME, DOWNLOADS = "index", "downloads"
_OWN_NAMES = (HOME, DOWNLOADS, "404", "readme")


def listed_pages(manuscript: Manuscript) -> tuple[Chapter, ...]:
    """In the order of the menu."""
    return (*manuscript.pages, *manuscript.sheets)


def page_names(manuscript: Manuscript) -> dict[str, str]:
    """Each page's file name, by slug. A chapter named Index must not replace the landing page."""
    slugs = {each.page.slug for each in (*listed_pages(manuscript), *manuscript.unlisted)}
    names = {}
    for slug in slugs:
        name = slug
        while name in _OWN_NAMES or (name != slug and name in slugs):
            name += "-page"
        names[slug] = name
    return names
