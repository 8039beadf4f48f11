import zipfile

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import ExifTags, Image

from ctrnet.erasing.pipeline import Pipeline
from ctrnet.errors import CTRNetError
from ctrnet.io.frames import Frame
from ctrnet.ui.edits import Edits, Stroke
from ctrnet.ui.session import Session
from support import pixels, region, sign

SIGN = sign()
OVER_FIRST_WORD = Stroke([(30, 42), (100, 40), (165, 42)], 44)


@pytest.fixture
def session(pipeline, tmp_path):
    """Its other model, "blind", finds nothing and erases nothing."""

    def pipelines(model):
        if model == "broken":
            raise CTRNetError("no such weights")
        return pipeline if model == "lite" else Pipeline(lambda *_: None, lambda _: [])

    return Session(tmp_path, pipelines)


def result(session, strip=False):
    return session.result(session.current, strip)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "gif", "heic"])
@pytest.mark.parametrize("strip", [False, True])
def test_an_uncorrected_result_is_the_command_lines_file(session, cli, tmp_path, suffix, strip):
    (exif := Image.Exif())[ExifTags.Base.Artist] = "The artist"
    SIGN.picture.save(source := tmp_path / f"a.{suffix}", exif=exif.tobytes())
    assert session.add([source], "lite") == []
    cli("erase", source, *["--strip-metadata"] * strip)
    ours = result(session, strip)
    assert ours.read_bytes() == (tmp_path / ours.name).read_bytes()


def test_keeping_brushing_and_undoing(session, photo):
    session.add([photo], "lite")
    first = pixels(result(session))
    for index in range(len(session.current.edits.regions)):
        session.toggle(index)
    assert result(session).read_bytes() == photo.read_bytes()
    session.brush(OVER_FIRST_WORD)
    brushed = pixels(result(session))
    assert SIGN.left(brushed, 0) < 0.1 and SIGN.left(brushed, 1) == 1
    for _ in range(10):
        session.undo()
    assert (pixels(result(session)) == first).all()


def test_a_kept_region_is_spared_by_its_neighbour(pipeline):
    close = sign(words=(("COFFEE", 30, 20, 40), ("Open daily", 30, 56, 26)))
    frame = Frame(np.asarray(close.picture), "RGB")
    erased = Edits("lite", close.polygons, frozenset({1})).apply(frame, lambda _: pipeline)
    inside = region(close.polygons[1], frame.pixels.shape)
    assert (erased.frame.pixels == frame.pixels)[inside].all()
    assert close.left(erased.frame.pixels, 0) < 0.2


def test_the_brush_uses_the_photo_model_and_survives_a_switch(session, photo):
    session.add([photo], "lite")
    session.brush(OVER_FIRST_WORD)
    session.switch("blind")
    after = pixels(result(session))
    assert SIGN.left(after, 0) < 0.1 and SIGN.left(after, 1) == 1
    with pytest.raises(CTRNetError):
        session.switch("broken")
    session.undo()
    assert session.current.edits.model == "lite" and session.current.edits.strokes


def test_bad_uploads_are_named_and_the_rest_are_added(session, photo, tmp_path):
    (tmp_path / "notes.txt").write_text("words")
    (tmp_path / "cut.png").write_bytes(photo.read_bytes()[:3000])
    for name in ("pages.tif", "pages.pdf"):
        SIGN.picture.save(tmp_path / name, save_all=True, append_images=[SIGN.picture])
    names = ["notes.txt", "cut.png", "pages.tif", "pages.pdf"]
    messages = session.add([*(tmp_path / name for name in names), photo], "lite")
    assert [message.partition(":")[0] for message in messages] == names
    assert "several pages" in messages[3] and session.current.path == photo


def test_a_pdf_of_one_page_comes_back_as_a_pdf(session, tmp_path):
    SIGN.picture.save(source := tmp_path / "a.pdf", resolution=200)
    session.add([source], "lite")
    with pdfium.PdfDocument(result(session)) as pdf:
        assert pdf[0].render(2).to_numpy().min() > 100


def test_pictures_with_one_name_are_all_in_the_archive(session, photo):
    session.add([photo, photo], "lite")
    session.toggle(0)
    with zipfile.ZipFile(session.archive(False)) as archive:
        assert archive.namelist() == ["photo.erased.png", "2/photo.erased.png"]
        assert len({archive.read(name) for name in archive.namelist()}) == 2


def test_without_gradio_the_command_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setattr("ctrnet.cli.ui.find_spec", lambda name: None)
    code, _, error = cli("ui")
    assert code == 1 and 'pip install ".[ui]"' in error
