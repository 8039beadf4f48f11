"""`ctrnet ui` as a process of its own, used through a headless Chromium."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import requests
from PIL import ExifTags, Image

from support import pixels, sign

pytest.importorskip("gradio")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
# Wider than a preview, so that the page's coordinates and the download's size are put to the test.
SIGN = sign((900, 2600), (("COFFEE", 300, 150, 120), ("Open daily", 1300, 550, 110)))


@contextmanager
def serving(folder):
    (temporary := folder / "tmp").mkdir()
    (private := folder / "private.txt").write_text("private")
    env = {**os.environ, "TMPDIR": str(temporary), "GRADIO_ALLOWED_PATHS": str(folder)}
    command = [sys.executable, "-m", "ctrnet", "ui", "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=env, cwd=folder
    ) as process:
        try:
            url = process.stdout.readline().split()[-1]
            yield SimpleNamespace(url=url, process=process, temporary=temporary, private=private)
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server(pipeline, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        pytest.skip("no Chromium or Chrome on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def page(browser, server):
    """The open page. It must ask nothing of any other host, and its scripts must not fail."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.route(
        lambda url: not url.startswith(server.url),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(server.url)
    expect(page.get_by_text("Drop in a picture")).to_be_visible()
    yield page
    page.close()
    assert not faults


def upload(page, *paths):
    page.locator("#upload input[type=file]").set_input_files(paths)


def download(page, button="Download"):
    with page.expect_download() as started:
        page.get_by_role("button", name=button, exact=True).click()
    return started.value


def on_screen(page, x, y):
    box = page.locator("#stage image").bounding_box()
    scale = box["width"] / SIGN.picture.width
    return box["x"] + x * scale, box["y"] + y * scale


def test_a_photo_is_corrected_compared_and_downloaded(page, tmp_path):
    (exif := Image.Exif())[ExifTags.Base.Artist] = "The artist"
    SIGN.picture.save(source := tmp_path / "sign.jpg", quality=95, exif=exif)
    summary = page.locator("#summary")
    upload(page, source)
    expect(summary).to_contain_text("0 kept")

    middle, outlines = on_screen(page, 0, 450)[1], page.locator("#stage polygon").all()
    first_word = [outline for outline in outlines if outline.bounding_box()["y"] < middle]
    for outline in first_word:
        outline.click()
    expect(summary).to_contain_text(f"{len(first_word)} kept")
    kept = download(page)
    assert kept.suggested_filename == "sign.erased.jpg"
    with Image.open(kept.path()) as image:
        assert (image.format, image.size) == ("JPEG", SIGN.picture.size)
        assert image.getexif()[ExifTags.Base.Artist] == "The artist"
        assert SIGN.left(image, 0) > 0.95 and SIGN.left(image, 1) < 0.1

    page.locator("#brush").fill("50")
    page.mouse.move(*on_screen(page, 290, 225))
    page.mouse.down()
    page.mouse.move(*on_screen(page, 760, 225), steps=5)
    page.mouse.up()
    expect(summary).to_contain_text("1 brushed")
    page.get_by_label("Strip metadata").check()
    with Image.open(download(page).path()) as image:
        assert SIGN.left(image) < 0.1 and not image.getexif()

    page.get_by_role("button", name="Undo").click()
    expect(summary).to_contain_text("0 brushed")
    expect(page.locator("#stage polyline")).to_have_count(0)
    assert SIGN.left(pixels(download(page).path()), 0) > 0.95

    page.get_by_role("tab", name="Compare").click()
    after = page.locator("#compare img").last
    expect(after).to_have_js_property("naturalWidth", 2400)
    halved = after.get_attribute("style")
    page.locator("#compare .outer").hover()
    page.mouse.down()
    page.mouse.move(500, 300, steps=3)
    page.mouse.up()
    expect(after).not_to_have_attribute("style", halved)


def test_the_document_model_spares_print(page, photo):
    upload(page, photo)
    expect(page.locator("#stage svg")).to_be_visible()
    page.get_by_label("Document").check()
    expect(page.locator("#stage svg")).to_have_attribute("data-view", re.compile("document"))
    assert sign().left(pixels(download(page).path())) > 0.5
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("Photo: all text")).to_be_checked()
    assert sign().left(pixels(download(page).path())) < 0.1


def test_several_uploads_with_bad_files_and_odd_names(page, photo, tmp_path):
    odd = shutil.copy(photo, tmp_path / "<img src=x> ${1} {{é}} #100%.png")
    (bad := tmp_path / "<b>bad&amp;.jpg").write_text("not a picture")
    upload(page, bad, photo, odd)
    expect(page.locator("#messages p")).to_contain_text("not an image")
    expect(page.locator("#pictures input")).to_have_count(2)
    assert not page.locator("#messages b, #pictures img").count()

    for index in (0, 1):  # two clicks in quick succession both count
        page.locator("#stage polygon").nth(index).click()
    expect(page.locator("#summary")).to_contain_text("2 kept")
    page.locator("#pictures input").last.check()
    expect(page.locator("#summary")).to_contain_text("0 kept")
    assert download(page).suggested_filename.endswith(".erased.png")
    with zipfile.ZipFile(download(page, "Download all").path()) as archive:
        first, second = (sign().left(pixels(archive.open(name))) for name in archive.namelist())
    assert first > 0.5 and second < 0.1


def test_a_file_can_be_dropped_anywhere(page, photo):
    page.locator("#stage").drop({"files": photo})
    expect(page.locator("#pictures label")).to_have_text("photo.png")


def test_it_serves_only_its_own_files_and_only_on_loopback(server):
    assert urlsplit(server.url).hostname == "127.0.0.1"
    with socket.socket() as probe:  # this address would be taken if it listened on all
        probe.bind(("127.0.0.2", urlsplit(server.url).port))
    for name in (server.private, server.private.name):
        assert requests.get(f"{server.url}gradio_api/file={name}").status_code == 403
    assert requests.get(server.url, headers={"Host": "elsewhere.test"}).status_code == 400
    assert requests.get(f"{server.url}config").json()["analytics_enabled"] is False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_it_deletes_its_files(pipeline, tmp_path, photo, stop):
    with serving(tmp_path) as server:
        requests.post(
            f"{server.url}gradio_api/upload", files={"files": ("a.png", photo.read_bytes())}
        )
        assert list(server.temporary.rglob("a.png"))
        server.process.send_signal(stop)
        assert server.process.wait(20) == 0 and not list(server.temporary.iterdir())
