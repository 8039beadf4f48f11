import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from ctrnet.apis.runtime import load_pipeline
from ctrnet.erasing.selection import Selection
from ctrnet.io.frames import Frame
from support import rectangle, sign

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def erase(pipeline, picture, polygons=None):
    return pipeline(Frame(np.asarray(picture), "RGB"), Selection(polygons)).frame.pixels


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ((48, 96), [("Fresh bread", 8, 16, 12)]),
        ((300, 1100), [("SALE", 60, -85, 400)]),
        ((20000, 1000), [("Terms and conditions", 100, y, 12) for y in (30, 9990, 19970)]),
        (
            (6000, 8000),
            [
                ("OPEN", 500, 300, 2400),
                ("Weekly market", 900, 4000, 200),
                ("Printed matter", 7000, 5500, 12),
            ],
        ),
    ],
    ids=["thumbnail", "full height", "screenshot", "48 MP"],
)
def test_letters_of_any_size_on_images_of_any_size(pipeline, shape, words):
    scene = sign(shape, words)
    result = erase(pipeline, scene.picture)
    for polygon in scene.polygons:
        (x0, y0), (x1, y1) = polygon[[0, 2]].clip(0).astype(int).tolist()
        part = scene._replace(
            picture=scene.picture.crop((x0, y0, x1, y1)), clean=scene.clean.crop((x0, y0, x1, y1))
        )
        assert part.left(np.asarray(Image.fromarray(result).crop((x0, y0, x1, y1)))) < 0.12


def test_tiles_leave_no_seams(pipeline):
    scene = sign(
        (400, 900),
        [
            ("The quick brown fox jumps over the lazy dog again", 20, y, 36)
            for y in range(10, 360, 45)
        ],
    )
    results = []
    for size in (256, 2048):
        eraser = replace(
            pipeline.eraser, settings=replace(pipeline.eraser.settings, max_window=size)
        )
        results.append(erase(replace(pipeline, eraser=eraser), scene.picture, scene.polygons))
    assert cv2.absdiff(*results).max() <= 3


@pytest.mark.parametrize("noise", [0, 2], ids=["JPEG", "scan"])
def test_a_page_of_print_is_the_same_on_one_thread_and_on_two(noise):
    page, font = Image.new("RGB", (1400, 400), (235, 235, 235)), ImageFont.load_default(20)
    corners = [(x, y) for x in range(20, 1340, 70) for y in range(20, 370, 30)]
    for corner in corners:
        ImageDraw.Draw(page).text(corner, "Lorem", "black", font)
    grainy = np.rint(page + np.random.default_rng(0).normal(0, noise, (400, 1400, 1)))
    saved = cv2.imdecode(cv2.imencode(".jpg", grainy.clip(0).astype(np.uint8))[1], cv2.IMREAD_COLOR)
    words = [rectangle(x - 2, y + 1, x + 60, y + 24) for x, y in corners]
    one, two = (erase(load_pipeline(device="cpu", threads=n), saved, words) for n in (1, 2))
    assert np.array_equal(one, two)
    filled = one[np.asarray(page) < 100]
    assert filled.mean() == pytest.approx(235, abs=1) and filled.std() == pytest.approx(
        noise, abs=0.8
    )


@pytest.mark.parametrize("size", [34, 150])
def test_the_fill_has_the_grain_of_its_surroundings(pipeline, size):
    scene = sign((300, 700), [("COFFEE", 30, 20, size)])
    noisy = (
        (scene.picture + np.random.default_rng(0).normal(0, 3, (300, 700, 1)))
        .round()
        .astype(np.uint8)
    )
    result = erase(pipeline, noisy, scene.polygons)[..., 1].astype(float)
    fine, ink = result - cv2.blur(result, (7, 7)), (np.asarray(scene.picture) != scene.clean).any(2)
    assert 2 < fine[ink].std() < 3.6


def test_jpeg_ringing_does_not_pass_for_grain(pipeline):
    scene = sign((300, 700), [("Open daily from nine", 30, 20, 26)])
    saved = cv2.imencode(".jpg", np.asarray(scene.picture), [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
    result = erase(pipeline, cv2.imdecode(saved, cv2.IMREAD_COLOR), scene.polygons)[..., 1] / 1.0
    fine, ink = result - cv2.blur(result, (7, 7)), (np.asarray(scene.picture) != scene.clean).any(2)
    assert fine[ink].std() < 0.8


def test_eight_times_the_size_loses_little(pipeline, materials):
    from ctrnet.datasets.synthesis import Synthesiser

    synthesiser, losses = (
        Synthesiser(**materials, size=(192, 192), text_height=(14, 48), keep=0, seed=5),
        [],
    )
    for number in range(12):
        scene = synthesiser.scene(number)
        image, label = (
            cv2.resize(x, None, fx=8, fy=8, interpolation=cv2.INTER_CUBIC) for x in scene[:2]
        )
        losses.append(
            cv2.PSNR(erase(pipeline, scene.image), scene.label)
            - cv2.PSNR(erase(pipeline, image), label)
        )
    assert np.mean(losses) < 1.5


def peak_megabytes(*arguments):
    script = (
        "import sys; from ctrnet.cli import main; assert not main(sys.argv[1:])\n"
        "print(open('/proc/self/status').read())"
    )
    status = subprocess.run(
        [sys.executable, "-c", script, "erase", "--device=cpu", *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    return int(status.stdout.split("VmHWM:")[1].split()[0]) / 1024


@linux
def test_a_24_mp_photo_stays_under_2_gb(pipeline, tmp_path):
    sign((4000, 6000), [("OPEN", 100, 100, 2000), ("Weekly market", 900, 3000, 200)]).picture.save(
        tmp_path / "a.jpg"
    )
    assert peak_megabytes(tmp_path / "a.jpg") < 2000


@linux
def test_memory_is_flat_over_many_files(pipeline, tmp_path):
    peaks = []
    for count in (100, 1000):
        (folder := tmp_path / str(count)).mkdir()
        for i in range(count):
            sign((40 + i % 50, 100 + i % 70), [("Exit", 10, 5, 24)]).picture.save(
                folder / f"{i}.jpg"
            )
        peaks.append(peak_megabytes(folder))
    assert peaks[1] < peaks[0] + 20
