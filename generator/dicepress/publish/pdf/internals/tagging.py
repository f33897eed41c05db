"""Mends to what WeasyPrint writes, where ordinary Markdown would otherwise fail PDF/UA-1."""

from typing import Any

from dicepress.publish.pdf.internals.hooks import optional


@optional("the mend to its links' tags")
def keep_tagged_links(document: Any) -> None:
    """WeasyPrint links every box inside an `a` as well, and tags only the `a` as a link."""
    for page in document.pages:
        page.links = [link for link in page.links if link[3].element_tag.partition(":")[0] == "a"]


@optional("the mends to its lists and tick boxes")
def finish(_: Any, pdf: Any) -> None:
    import pydyf

    objects = {each.reference: each for each in pdf.objects if isinstance(each, pydyf.Dictionary)}
    for each in objects.values():
        if each.get("S") == "/LI":
            _give_body(each, objects, pdf)
        elif each.get("FT") == "/Btn":
            # Without a font for the tick, Poppler draws a ticked box as empty.
            each.setdefault("DA", pydyf.String("/ZaDb 0 Tf 0 g"))


def _give_body(item: Any, objects: dict[bytes, Any], pdf: Any) -> None:
    """A list item may hold only a label and a body, so its paragraphs go inside a body."""
    import pydyf

    inside = [kid for kid in item["K"] if objects[kid].get("S") != "/Lbl"]
    if all(objects[kid].get("S") == "/LBody" for kid in inside):
        return
    body = pydyf.Dictionary(item | {"S": "/LBody", "K": pydyf.Array(inside), "P": item.reference})
    pdf.add_object(body)
    for kid in inside:
        objects[kid]["P"] = body.reference
        if objects[kid].get("S") == "/LBody":
            objects[kid]["S"] = "/Div"
    item["K"] = pydyf.Array([*(kid for kid in item["K"] if kid not in inside), body.reference])
