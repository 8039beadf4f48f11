import io
import signal
import subprocess
import sys
import time
import tracemalloc
import zlib
from functools import partial

import numpy as np
import pikepdf
import pypdfium2 as pdfium
import pytest
from pikepdf import Dictionary, Name
from PIL import Image

from ctrnet.io.frames import Frame
from ctrnet.io.pdf.writing import write_pdf
from support import pixels, sign

SIGN = sign()
FONT = {"/Type": Name.Font, "/Subtype": Name.Type1, "/BaseFont": Name.Helvetica}
SQUARE = b" 1 0 0 rg 20 80 14 14 re f "  # no text, and it shows which way up a page is


def words(text, x=50, y=40):
    return b"0 g BT /F 14 Tf %d %d Td (%s) Tj ET " % (x, y, text)


def add_page(pdf, content, **entries):
    page = pdf.add_blank_page(page_size=(180, 108)).obj
    page.Contents, page.Resources = pdf.make_stream(content), {"/Font": {"/F": FONT}}
    for key, value in entries.items():
        page[f"/{key}"] = value
    return page


def form(pdf, content, resources=None):
    resources = resources or {"/Font": {"/F": FONT}}
    return pdf.make_stream(content, Subtype=Name.Form, BBox=[0, 0, 180, 108], Resources=resources)


def scan(pdf, picture=SIGN.picture):
    return pdf.make_stream(
        zlib.compress(picture.tobytes()),
        Subtype=Name.Image,
        Width=picture.width,
        Height=picture.height,
        BitsPerComponent=8,
        ColorSpace=Name.DeviceRGB,
        Filter=Name.FlateDecode,
    )


def document(path, count=1, **options):
    pdf = pikepdf.new()
    for _ in range(count):
        add_page(pdf, words(b"SECRET words"))
    pdf.docinfo["/Author"] = "The author"
    pdf.save(path, **options)
    return path


def shown(path, index=0):
    with pdfium.PdfDocument(path) as pdf:
        return pdf[index].render(2, rev_byteorder=True).to_numpy().astype(int)


def ink(picture):
    return (picture.max(2) < 128).sum()


def everything(path):
    """All that the file holds, unpacked."""
    with pikepdf.open(path) as pdf:
        assert not pdf.check_pdf_syntax()
        return path.read_bytes() + b"".join(
            item.read_bytes() if isinstance(item, pikepdf.Stream) else item.unparse(True)
            for item in pdf.objects
            if isinstance(item, pikepdf.Object)
            and not (isinstance(item, pikepdf.Stream) and item.get("/Filter") == "/DCTDecode")
        )


@pytest.fixture
def erase(cli, tmp_path):
    """Save a document as a.pdf, erase it, and give both files."""

    def run(pdf, *options):
        pdf.save(source := tmp_path / "a.pdf", fix_metadata_version=False)
        code, _, error = cli("erase", source, *options)
        assert (code, error) == (0, "")
        return source, tmp_path / "a.erased.pdf"

    return run


def test_pages_keep_their_size_and_way_up(erase):
    pdf = pikepdf.new()
    turns = {0: b"1 0 0 1 50 40", 90: b"0 1 -1 0 90 10", 180: b"-1 0 0 -1 150 50"}
    for angle, matrix in (turns | {270: b"0 -1 1 0 90 100"}).items():
        content = SQUARE + matrix + b" cm " + words(b"SECRET", 0, 0)
        add_page(pdf, content, Rotate=angle, CropBox=[10, 4, 170, 104])
    add_page(pdf, SQUARE + words(b"SECRET"), UserUnit=2, MediaBox=[-20, -10, 160, 98])
    source, result = erase(pdf, "--save-mask")
    with pikepdf.open(result) as after:
        for index, (old, new) in enumerate(zip(pdf.pages, after.pages, strict=True)):
            for key in ("/MediaBox", "/CropBox", "/Rotate", "/UserUnit"):
                assert old.obj.get(key) == new.obj.get(key)
            before, now = shown(source, index), shown(result, index)
            red = (before == (255, 0, 0)).all(2)
            assert ink(now) < 0.05 * ink(before) and now[red, 1].mean() < 20
    assert pixels(result.with_name("a.erased.page5.mask.png")).shape == (600, 1000)
    assert b"SECRET" not in everything(result)


def test_a_scan_loses_its_image_and_its_hidden_text(erase):
    pdf = pikepdf.new()
    page = add_page(pdf, b"q 180 0 0 120 0 0 cm /I Do Q 3 Tr " + words(b"SECRET"))
    page.MediaBox, page.Resources.XObject = [0, 0, 180, 120], {"/I": scan(pdf)}
    _, result = erase(pdf, "--dpi", 96)
    with pikepdf.open(result) as after:
        (image,) = (o for o in after.objects if isinstance(o, pikepdf.Stream) and "/Width" in o)
        assert SIGN.left(pikepdf.PdfImage(image).as_pil_image()) < 0.1
    assert b"SECRET" not in everything(result)


def test_fields_and_ink_are_drawn_and_then_erased_like_the_rest(erase):
    pdf = pikepdf.new()
    fields = [
        pdf.make_indirect(
            Dictionary(Subtype=Name.Widget, FT=Name.Tx, T=value, V=value, F=4, Rect=rectangle)
        )
        for value, rectangle in (("SECRET", [10, 80, 170, 100]), ("Stays", [10, 40, 170, 60]))
    ]
    line = Dictionary(Subtype=Name.Ink, Rect=[0, 0, 180, 20], InkList=[[10, 10, 170, 10]], C=[0])
    add_page(pdf, b"", Annots=[*fields, line])
    pdf.Root.AcroForm = Dictionary(
        Fields=fields, DA="/F 14 Tf 0 g", DR={"/Font": {"/F": FONT}}, NeedAppearances=True
    )
    _, result = erase(pdf, "--box", "0,0,500,100")
    page = shown(result)
    assert ink(page[:70]) < 10 and ink(page[90:140]) > 100 and ink(page[180:]) > 200
    assert (page[100, 300] == 255).all()  # no viewer's tint on the fields
    assert b"SECRET" not in everything(result)


def test_other_pages_stay_and_lead_to_nothing_of_an_erased_one(erase):
    pdf = pikepdf.new()
    shared = pdf.make_indirect(Dictionary(Font={"/F": FONT}))
    tile = form(pdf, b"%SECRET pattern\n")
    shared.XObject = {
        "/A": form(pdf, words(b"SECRET words"), shared),
        "/B": form(pdf, words(b"Public words"), shared),
    }
    shared.Pattern, shared.Properties = {"/P": tile}, {"/M": {"/ActualText": "SECRET"}}
    first = add_page(pdf, b"/Span /M BDC /A Do EMC", Resources=shared, Thumb=form(pdf, b"SECRET"))
    second = add_page(pdf, b"/B Do", Resources=shared, PieceInfo={"/Editor": "SECRET"})

    def new(**entries):
        return pdf.make_indirect(Dictionary(**entries))

    box = {"Rect": [0, 0, 1, 1], "F": 2}
    group, tag = new(T="group"), new(S=Name.P, Pg=first, ActualText="SECRET")
    group.Kids = [new(Subtype=Name.Widget, Parent=group, V=v, **box) for v in ("SECRET", "Value")]
    note = new(Subtype=Name.Text, Contents="SECRET", **box)
    jump = Dictionary(S=Name.GoTo, D="SECRET-heading", SD=[tag, Name.Fit])
    deleted = new(Type=Name.Page, Contents=pdf.make_stream(b"SECRET"))
    first.Annots = [note, group.Kids[0]]
    second.Annots = [
        new(Subtype=Name.Link, A=jump, **box),
        new(Subtype=Name.Link, Dest=[deleted, Name.Fit], **box),
        new(Subtype=Name.Text, IRT=note, **box),
        group.Kids[1],
    ]
    pdf.Root.AcroForm = Dictionary(Fields=[group], XFA=pdf.make_stream(b"SECRET"))
    pdf.Root.StructTreeRoot = new(K=tag)
    pdf.Root.Names = Dictionary(Dests=new(Names=["SECRET-heading", [first, Name.Fit]]))
    pdf.Root.Metadata = pdf.make_stream(b"<x>Title<xmp:Thumbnails>SECRET</xmp:Thumbnails></x>")
    pdf.attachments["source.txt"] = pikepdf.AttachedFileSpec(pdf, b"SECRET")
    with pdf.open_outline() as outline:
        outline.root.append(pikepdf.OutlineItem("SECRET", 0))
        outline.root[0].children.append(pikepdf.OutlineItem("Second", 1))

    source, result = erase(pdf, "--pages", 1)
    held = everything(result)
    assert b"SECRET" not in held and b"Public words" in held and b"<x>Title" in held
    assert (shown(result, 1) == shown(source, 1)).all() and ink(shown(result)) < 20
    with pikepdf.open(result) as after:
        assert after.pages[1].Annots[0].Dest[0].objgen == after.pages[0].obj.objgen
        assert [item.title for item in after.open_outline().root] == ["Second"]
        assert [str(kid.V) for kid in after.Root.AcroForm.Fields[0].Kids] == ["Value"]


def test_a_fonts_name_need_not_be_utf8(erase):
    pdf, name = pikepdf.new(), b"/#cb#ce#cc#e5"
    fonts = pikepdf.Object.parse(b"<<%s<</Subtype/Type1/BaseFont/Courier>>>>" % name)
    for _ in range(2):
        add_page(pdf, words(b"Some words").replace(b"/F", name), Resources={"/Font": fonts})
    source, result = erase(pdf, "--pages", 1)
    assert (shown(result, 1) == shown(source, 1)).all() and b"Courier" in everything(result)


def test_earlier_versions_and_orphans_go(cli, tmp_path):
    source = tmp_path / "a.pdf"
    SIGN.picture.save(source, title="SECRET", resolution=200)
    SIGN.clean.save(source, append=True, title="Public", resolution=200)
    assert "SECRET".encode("utf-16-be") in source.read_bytes()
    result = tmp_path / "b.pdf"
    assert cli("erase", source, "-o", result, "--pages", "1")[0] == 0
    with pikepdf.open(result) as after:
        images = [o for o in after.objects if isinstance(o, pikepdf.Stream) and "/Width" in o]
        assert len(images) == 2 and after.docinfo.Title == "Public"
        assert sum(isinstance(o, Dictionary) and "/Title" in o for o in after.objects) == 1


def test_the_other_half_of_a_spread_does_not_keep_the_whole_scan(erase):
    pdf = pikepdf.new()
    resources = {"/XObject": {"/I": scan(pdf)}}
    for crop in ([0, 54, 180, 108], [0, 0, 180, 54]):
        add_page(pdf, b"180 0 0 108 0 0 cm /I Do", Resources=resources, CropBox=crop)
    source, result = erase(pdf, "--pages", 1)
    assert SIGN.picture.tobytes() not in everything(result)
    assert np.abs(shown(result, 1) - shown(source, 1)).mean() < 3


def test_pages_and_files_without_text_stay_as_they_are(erase):
    pdf = pikepdf.new()
    add_page(pdf, SQUARE)
    source, result = erase(pdf)
    assert result.read_bytes() == source.read_bytes()
    add_page(pdf, words(b"SECRET words"))
    held = everything(erase(pdf, "--overwrite")[1])
    assert SQUARE in held and b"SECRET" not in held


@pytest.mark.parametrize("content", [SQUARE, words(b"SECRET words")])
def test_metadata_stays_unless_it_is_stripped(erase, content):
    pdf = pikepdf.new()
    add_page(pdf, content)
    pdf.docinfo["/Author"], pdf.Root.Metadata = "The author", pdf.make_stream(b"<x>The XMP</x>")
    held = everything(erase(pdf)[1])
    assert b"The author" in held and b"The XMP" in held
    assert b"The " not in everything(erase(pdf, "--overwrite", "--strip-metadata")[1])


def test_saved_polygons_feed_back_to_their_own_pages(erase, tmp_path):
    pdf = pikepdf.new()
    for y in (20, 80):
        add_page(pdf, words(b"SECRET words", y=y))
    _, result = erase(pdf, "--save-polygons", "--compare")
    first = [shown(result, index) for index in (0, 1)]
    erase(pdf, "--polygons", tmp_path, "--overwrite")
    assert all((shown(result, index) == first[index]).all() for index in (0, 1))
    assert pixels(tmp_path / "a.erased.page2.compare.png").shape == (300, 1000, 3)


def test_a_folder_of_pdfs_and_images_is_done_in_threads(cli, tmp_path, photo):
    for index in range(6):
        document(tmp_path / f"{index}.PDF", 2)
    out = tmp_path / "out"
    assert cli("erase", tmp_path, "-o", out, "--format", "jpg")[0] == 0
    assert (out / "photo.jpg").exists()
    assert all(ink(shown(out / f"{i}.PDF", page)) < 20 for i in range(6) for page in (0, 1))


def test_pages_can_become_image_files(cli, tmp_path, photo):
    source = document(tmp_path / "a.pdf", 2)
    assert "--pages" in cli("erase", source, "--format", "png")[2]
    assert cli("erase", source, "--format", "png", "--pages", 2, "--dpi", 100)[0] == 0
    assert pixels(tmp_path / "a.erased.png").shape == (150, 250, 3)
    assert cli("erase", source, "--format", "tif")[0] == 0
    with Image.open(tmp_path / "a.erased.tif") as pages:
        assert pages.n_frames == 2 and pages.info["dpi"] == (200, 200)
    assert "only a PDF" in cli("erase", photo, "-o", tmp_path / "b.pdf")[2]
    assert "only in a PDF" in cli("erase", photo, "--pages", 1)[2]


def spoil(path, how):
    pdf = pikepdf.open(io.BytesIO(data := path.read_bytes()))
    if how in ("cut", "junk"):
        path.write_bytes(data[:-200] if how == "cut" else b"%PDF-1.4 junk %%EOF")
        return
    if how == "stream":
        pdf.pages[1].Contents.write(b"not deflated", filter=Name.FlateDecode)
    if how == "huge":
        pdf.pages[1].obj.UserUnit = 1000
    if how == "xfa":
        pdf.Root.NeedsRendering = True
    password = {"password": "open", "restricted": ""}.get(how)
    pdf.save(path, encryption=password is not None and pikepdf.Encryption(owner="o", user=password))


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("password", "encrypted"),
        ("restricted", "encrypted"),
        ("cut", "cut short"),
        ("junk", "damaged"),
        ("stream", "page 2 is damaged"),
        ("huge", "page 2 is too large"),
        ("xfa", "XFA"),
    ],
)
def test_bad_pdfs_get_one_line_and_leave_no_file(cli, tmp_path, how, message):
    spoil(source := document(tmp_path / "a.pdf", 2), how)
    code, _, error = cli("erase", source, "--save-mask")
    assert code == 1 and message in error and "a.pdf" in error and error.count("\n") == 1
    assert list(tmp_path.iterdir()) == [source]


def test_stray_bytes_around_a_pdf_do_no_harm(cli, tmp_path):
    source = document(tmp_path / "a.pdf", linearize=True)
    source.write_bytes(b"\xef\xbb\xbf\r\n" + source.read_bytes() + b"\0" * 3000)
    assert cli("erase", source, "-o", source, "--overwrite")[0] == 0 and ink(shown(source)) < 20


def test_the_inferencer_gives_a_prediction_for_each_page(inferencer, tmp_path):
    source = document(tmp_path / "a.pdf", 3)
    predictions = inferencer(source, pages="2-", dpi=144, out_dir=tmp_path / "out")["predictions"]
    assert [p["page"] for p in predictions] == [2, 3] and all(p["polygons"] for p in predictions)
    assert np.abs(shown(predictions[0]["out_path"], 1) - predictions[0]["image"]).mean() < 1
    assert ink(shown(tmp_path / "out/a.pdf")) > 200


def test_pages_are_not_held_in_memory(inferencer, tmp_path):
    def peak(count):
        source = document(tmp_path / f"{count}.pdf", count)
        tracemalloc.start()
        inferencer(source, out_dir=tmp_path / "out", return_images=False, compare=True)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(16) < peak(2) + 2_000_000  # a page and its result take 1 MB


def test_grainy_pages_become_jpegs_and_plain_ones_stay_exact(tmp_path):
    grain = np.random.default_rng(0).normal(200, 2, (300, 500, 3)).astype(np.uint8)
    pages = enumerate((Frame(grain, "RGB"), Frame(np.full_like(grain, 200), "RGB")), 1)
    write_pdf(document(tmp_path / "a.pdf", 2), pages, tmp_path / "b.pdf")
    with pikepdf.open(tmp_path / "b.pdf") as pdf:
        filters = [page.Resources.XObject.Page.Filter for page in pdf.pages]
        assert filters == ["/DCTDecode", "/FlateDecode"]


def test_ctrl_c_stops_a_long_document_and_leaves_no_file(pipeline, tmp_path):
    source = document(tmp_path / "a.pdf", 2000)
    command = [sys.executable, "-m", "ctrnet", "erase", source]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(command, preexec_fn=heed) as process:
        while process.poll() is None and not list(tmp_path.glob(".*.partial")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
    assert list(tmp_path.iterdir()) == [source]


def test_a_photo_imports_no_pdf_library(pipeline, photo):
    script = "import sys, ctrnet.cli as c; c.main(sys.argv[1:]); print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", script, "erase", photo], text=True)
    assert "onnxruntime" in out and "pikepdf" not in out and "pypdfium2" not in out
