"""A built site and a PDF, as a reader meets them."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

from pypdf import PdfReader


class Page(HTMLParser):
    def __init__(self, site, name):
        super().__init__()
        self.name, self.source = name, (site / name).read_text(encoding="utf-8")
        self.text, self.redirect = "", ""
        self.anchors = {}  # Each id, and where in the text it stands.
        self.links = []  # Each address, and where in the text it stands.
        self.loads = []
        self._in_code = False
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        self._in_code = tag in ("script", "style")
        if "id" in given:
            self.anchors.setdefault(given["id"], len(self.text))
        if tag == "a" and "href" in given:
            self.links.append((urljoin(self.name, given["href"]), len(self.text)))
        elif address := given.get("src") or given.get("href"):
            self.loads.append(urlsplit(urljoin(self.name, address)).path)
        if given.get("http-equiv", "").lower() == "refresh":
            self.redirect = urljoin(self.name, given["content"].partition("=")[2].strip("'\" "))

    def handle_endtag(self, tag):
        self._in_code = False

    def handle_data(self, data):
        if not self._in_code:
            self.text += re.sub(r"\s+", " ", data)

    def link(self, words):
        return next(to for to, start in self.links if self.text.startswith(words, start))


def visit(site, address):
    """The page at an address and its text from the anchor on, by way of any redirect page."""
    parts = urlsplit(address)
    name, anchor = unquote(parts.path), unquote(parts.fragment)
    page = Page(site, f"{name}index.html" if (site / name).is_dir() else name)
    if page.redirect:
        # A redirect page passes the anchor on.
        return visit(site, urljoin(page.redirect, f"#{anchor}") if anchor else page.redirect)
    return page, page.text[page.anchors[anchor] :].lstrip() if anchor else page.text


def pdf_text(path):
    """Without spaces or capitals, which depend on the layout."""
    return "".join("".join(page.extract_text() for page in PdfReader(path).pages).split()).lower()


def missing_from_pdf(path, *passages):
    text = pdf_text(path)
    return [each for each in passages if "".join(each.split()).lower() not in text]
