import io

import numpy as np
import pytest
from PIL import Image

from ctrnet import CTRNetError
from ctrnet.io.images import read_frame
from ctrnet.io.masks import Partners, read_mask

TRUTH = np.zeros((40, 60), np.uint8)
TRUTH[11:25, 9:43] = 1


def blurred():
    Image.fromarray(TRUTH * 255).save(file := io.BytesIO(), "JPEG", quality=40)
    return Image.open(file)


def coloured(*colour, alpha):
    return Image.fromarray(np.dstack([np.full_like(TRUTH, c) for c in colour] + [alpha]))


KINDS = {
    "0/1": lambda: Image.fromarray(TRUTH),
    "0/255": lambda: Image.fromarray(TRUTH * 255),
    "bilevel": lambda: Image.fromarray(TRUTH > 0),
    "16-bit": lambda: Image.fromarray(TRUTH.astype(np.uint16) * 65535),
    "jpeg": blurred,
    "red": lambda: Image.fromarray(TRUTH[..., None] * np.uint8([128, 0, 0])),
    "black on clear": lambda: coloured(0, 0, 0, alpha=TRUTH * 255),
    "faint white on clear": lambda: coloured(255, 255, 255, alpha=TRUTH * 100),
    "opaque": lambda: Image.fromarray(TRUTH * 255).convert("RGBA"),
}


def read(tmp_path, image, shape=TRUTH.shape, invert=False):
    image.save(tmp_path / "m.png")
    return read_mask(read_frame(tmp_path / "m.png"), shape, invert, "m.png")


@pytest.mark.parametrize("kind", KINDS)
def test_masks_as_people_make_them(tmp_path, kind):
    assert (read(tmp_path, KINDS[kind]()) == TRUTH).all()


def test_inverted_and_misfit_masks_are_explained(tmp_path):
    inverted = Image.fromarray(255 - TRUTH * 255)
    assert (read(tmp_path, inverted, invert=True) == TRUTH).all()
    with pytest.raises(CTRNetError, match=r"looks inverted.*--invert-mask"):
        read(tmp_path, inverted)
    with pytest.raises(CTRNetError, match=r"60x40.*61x40"):
        read(tmp_path, inverted, (40, 61))


def test_partners_match_by_stem_within_the_same_sub_folder(tmp_path):
    from pathlib import Path

    (tmp_path / "sub").mkdir()
    for name in ("gt_a.txt", "sub/a.txt", "b.c.TXT"):
        (tmp_path / name).touch()
    partners = Partners(tmp_path, {".txt"})
    found = [partners.find(Path(name)) for name in ("a.jpg", "sub/a.png", "b.c.jpg")]
    assert found == [tmp_path / "gt_a.txt", tmp_path / "sub/a.txt", tmp_path / "b.c.TXT"]
    with pytest.raises(CTRNetError, match=r"b\.jpg: no file"):
        partners.find(Path("b.jpg"))
