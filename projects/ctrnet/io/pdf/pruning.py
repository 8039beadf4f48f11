"""Cutting every path by which a PDF could still reach what its erased pages held."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, OutlineItem, Stream

from ctrnet.io.metadata import scrub
from ctrnet.io.pdf.reading import content_streams

Object = Any  # pikepdf's objects take their attributes from the file
# Left out: tags, attachments, scripts, article threads, signatures' data and editors' own data.
_CATALOG = {
    "/Type", "/Version", "/Pages", "/PageLabels", "/PageLayout", "/Lang", "/ViewerPreferences",
    "/OutputIntents", "/OCProperties", "/AcroForm", "/Outlines", "/Metadata",
}  # fmt: skip
_FORM = {"/Fields", "/DA", "/DR", "/Q", "/NeedAppearances"}
_RESOURCES = ("/XObject", "/Font", "/Pattern", "/Shading", "/ExtGState", "/Properties")
_SIDE_DATA = {"/PieceInfo", "/DPart", "/SeparationInfo"}


def keep_only(dictionary: Object, keys: Collection[str]) -> None:
    for key in set(dictionary.keys()).difference(keys):
        del dictionary[key]


def _dictionaries(array: Object) -> list[Object]:
    return (
        [x for x in array.as_list() if isinstance(x, Dictionary)]
        if isinstance(array, Array)
        else []
    )


def _entries(holder: Object, key: str) -> dict[str, Object]:
    return dict(holder[key].items()) if isinstance(holder.get(key), Dictionary) else {}


def _text(name: Object) -> str:
    """As a dictionary's keys give it. Chinese fonts' names, for one, are often not UTF-8."""
    return bytes(name).decode(errors="surrogateescape")


def _used_resources(holder: Object) -> Object:
    """The resources that a page, form, pattern or Type 3 font names. Many files list them all."""
    if not isinstance(holder.get("/Resources"), Dictionary):
        return Dictionary()
    resources, names = copy(holder.Resources), set[str]()
    pending = [holder] if isinstance(holder, Stream) or content_streams(holder) else []
    pending += _entries(holder, "/CharProcs").values()
    borrowers = {  # these forms draw on the resources of their page
        name: part
        for name, part in _entries(resources, "/XObject").items()
        if isinstance(part, Stream) and part.get("/Subtype") == "/Form" and "/Resources" not in part
    }
    while pending:
        for step in pikepdf.parse_content_stream(pending.pop(), "Do Tf scn SCN sh gs BDC DP"):
            named = {_text(part) for part in step.operands if isinstance(part, Name)}
            pending += [borrowers.pop(name) for name in named if name in borrowers]
            names |= named
    for kind in _RESOURCES:
        if isinstance(resources.get(kind), Dictionary):
            resources[kind] = copy(resources[kind])
            keep_only(resources[kind], names)
    return resources


def _drawn(page: Object) -> set[tuple[int, int]]:
    """The content streams, forms and images that a page draws, at any depth."""
    found, pending = {stream.objgen for stream in content_streams(page)}, [page]
    while pending:
        for part in _entries(_used_resources(pending.pop()), "/XObject").values():
            if isinstance(part, Stream) and part.objgen not in found:
                found.add(part.objgen)
                pending += [part] if "/Resources" in part else []
    return found


def _split(pdf: pikepdf.Pdf, erased: set[int]) -> tuple[list[Object], dict[int, Object]]:
    """The erased pages, and the others by number."""
    kept = {number: page.obj for number, page in enumerate(pdf.pages, 1)}
    return [kept.pop(number) for number in erased], kept


def sharing_pages(pdf: pikepdf.Pdf, erased: set[int]) -> list[int]:
    """The other pages that draw something that an erased page draws."""
    gone, kept = _split(pdf, erased)
    drawn = set().union(*map(_drawn, gone)) if kept else set()
    return [number for number, page in kept.items() if drawn and drawn & _drawn(page)]


def _annotations(pages: Iterable[Object]) -> dict[tuple[int, int], Object]:
    """The pages' annotations, and the form fields above them."""
    found = {}
    for page in pages:
        for node in _dictionaries(page.get("/Annots")):
            while isinstance(node, Dictionary) and not (node.is_indirect and node.objgen in found):
                found[node.objgen], node = node, node.get("/Parent")
    return {key: node for key, node in found.items() if node.is_indirect}


def _prune_annotations(pdf: pikepdf.Pdf, gone: list[Object], kept: list[Object]) -> None:
    live = _annotations(kept)
    for key, node in _annotations(gone).items():
        if key not in live:  # emptied, since a reply or a button elsewhere may point at it
            keep_only(node, ())
    lists = [(node, "/Kids") for node in live.values() if "/Kids" in node]
    if isinstance(form := pdf.Root.get("/AcroForm"), Dictionary):
        keep_only(form, _FORM)
        form.DR = {k: v for k, v in _entries(form, "/DR").items() if k in ("/Font", "/Encoding")}
        lists.append((form, "/Fields"))
    for holder, name in lists:
        holder[name] = [node for node in _dictionaries(holder.get(name)) if node.objgen in live]


def _prune_navigation(pdf: pikepdf.Pdf, kept: list[Object]) -> None:
    """Bookmarks and the names of destinations repeat headings. Links do without the names."""
    named = _entries(pdf.Root, "/Dests")
    if (tree := _entries(pdf.Root, "/Names").get("/Dests")) is not None:
        named.update(pikepdf.NameTree(pdf.make_indirect(tree)).items())
    pages = {page.objgen for page in kept}

    def destination(link: Object) -> Object:
        action = _entries(link, "/A")
        place = link.get("/Dest", action.get("/D") if action.get("/S") == "/GoTo" else None)
        if isinstance(place, Name | pikepdf.String):
            place = named.get(_text(place) if isinstance(place, Name) else str(place))
        return place.get("/D") if isinstance(place, Dictionary) else place

    def bookmarks(items: list[OutlineItem]) -> Iterator[OutlineItem]:
        for item in items:
            place, children = destination(item.obj), bookmarks(item.children)
            if any(page.objgen in pages for page in _dictionaries(place)):
                bookmark = OutlineItem(item.title, place)
                bookmark.children, bookmark.is_closed = list(children), item.is_closed
                yield bookmark
            else:
                yield from children

    for page in kept:
        for link in _dictionaries(page.get("/Annots")):
            if link.get("/Subtype") == "/Link" and (place := destination(link)) is not None:
                keep_only(link, set(link.keys()) - {"/A"})
                link.Dest = place
    if "/Outlines" in pdf.Root:
        remaining = list(bookmarks(pdf.open_outline().root))
        del pdf.Root.Outlines
        with pdf.open_outline() as outline:
            outline.root.extend(remaining)


def _reachable(start: Object, skipped: Iterable[Object]) -> Iterator[Object]:
    """Each dictionary and stream. What the caller removes from one is not followed."""
    seen, pending = {node.objgen for node in skipped}, [start]
    while pending:
        node = pending.pop()
        if isinstance(node, Array | Dictionary | Stream) and node.objgen not in seen:
            seen.update([node.objgen] if node.is_indirect else [])
            if isinstance(node, Array):
                pending += node.as_list()
            else:
                yield node
                pending += [value for _, value in node.items()]


def prune(pdf: pikepdf.Pdf, erased: set[int], strip_metadata: bool) -> None:
    """Leave only what the other pages need. The erased pages themselves are the caller's."""
    gone, others = _split(pdf, erased)
    kept = list(others.values())
    if erased:
        _prune_annotations(pdf, gone, kept)
        _prune_navigation(pdf, kept)
        keep_only(pdf.Root, _CATALOG)
    keep_only(pdf.trailer, {"/Root", "/Size"} if strip_metadata else {"/Root", "/Size", "/Info"})
    pages = {page.objgen for page in kept}
    for node in _reachable(pdf.Root, gone):
        if node.get("/Type") == "/Page":
            # An editor's deleted page can live on behind a link, with the others' resources.
            keep_only(node, set(node.keys()) - {"/B", "/AF"} if node.objgen in pages else ())
        if node.get("/S") == "/GoTo" and "/SD" in node:  # it leads into the tags
            del node.SD
        if "/Resources" in node:
            node.Resources = _used_resources(node)
        if isinstance(xmp := node.get("/Metadata"), Stream):
            xmp.write(scrub(xmp.read_bytes().decode(errors="replace")).encode())
        unwanted = _SIDE_DATA | {"/Metadata"} if strip_metadata else _SIDE_DATA
        keep_only(node, set(node.keys()) - unwanted)
