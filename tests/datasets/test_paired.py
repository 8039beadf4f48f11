import numpy as np
import pytest
from PIL import Image

from ctrnet import CTRNetError
from ctrnet.datasets import paired
from ctrnet.datasets.paired import PairedDataset
from ctrnet.datasets.scut import SCUTEnsExam, SCUTEnsText, SCUTSyn
from ctrnet.geometry import hard_mask
from ctrnet.io.polygons import format_polygons
from support import region, sign

SIGN = sign()
TEXT = region(SIGN.polygons[0], (160, 240)) | region(SIGN.polygons[1], (160, 240))


def layout(root, images, labels, marks=None, content=None, names=("1", "2")):
    for folder in filter(None, (images, labels, marks)):
        (root / folder).mkdir(parents=True)
    for name in names:
        SIGN.picture.save(root / images / f"{name}.jpg", quality=95)
        SIGN.clean.save(root / labels / f"{name}.jpg", quality=95)
        if isinstance(content, Image.Image):
            content.save(root / marks / f"{name}.jpg")
        elif marks:
            (root / marks / f"{name}.txt").write_bytes(content or format_polygons(SIGN.polygons))


def overlap(polygons):
    mask = hard_mask(TEXT.shape, polygons) > 0
    return (mask & TEXT).sum() / (mask | TEXT).sum()


def test_enstext_with_its_odd_polygons(tmp_path):
    odd = b"5,5,6,5,7,5,8,5\n900,900,990,900,990,950,900,950\n"
    layout(
        tmp_path / "test",
        "all_images",
        "all_labels",
        "all_gts",
        format_polygons(p[::-1] for p in SIGN.polygons) + odd,
    )
    (tmp_path / "test/all_gts/2.txt").write_text("")
    dataset = SCUTEnsText(tmp_path, split="test")
    assert overlap(dataset[0].polygons) > 0.99 and dataset[1].polygons == []


@pytest.mark.parametrize(
    "folders", [("image", "label", "mask"), ("image", "gt", "mask"), ("image", "label", "gt")]
)
def test_enstext_copies_with_black_jpeg_masks(tmp_path, folders):
    layout(tmp_path / "test", *folders, Image.fromarray(~TEXT).convert("L"))
    assert overlap(SCUTEnsText(tmp_path, split="test")[0].polygons) > 0.95


def test_syn_takes_masks_from_labels_for_training_alone(tmp_path):
    for split in ("train", "test"):
        layout(tmp_path / f"syn_{split}", "img", "label")
    assert (
        SCUTSyn(tmp_path, split="test")[0].polygons is None
        and SCUTSyn(tmp_path, split="val")[0].polygons is None
    )
    assert SCUTSyn(tmp_path, size=(64, 64))[0]["inputs"]["mask"].any()


@pytest.mark.parametrize("folder", ["quad_annotation", "box_label_txt"])
def test_ensexam_classes(tmp_path, folder):
    layout(
        tmp_path / "test",
        "all_images",
        "all_labels",
        folder,
        b"1,1,50,1,50,20,1,20,1\n1,31,50,31,50,50,1,50, 2\n",
    )
    assert len(SCUTEnsExam(tmp_path, split="test")[0].polygons) == 2
    assert SCUTEnsExam(tmp_path, [2], split="test")[0].polygons[0][0].tolist() == [1, 31]


@pytest.mark.parametrize("victim", ["all_labels/2.jpg", "all_gts/2.txt"])
@pytest.mark.parametrize("damage", [None, b"junk"])
def test_a_missing_or_unreadable_partner_is_named_at_once(tmp_path, victim, damage):
    layout(tmp_path, "all_images", "all_labels", "all_gts")
    (tmp_path / victim).write_bytes(damage) if damage else (tmp_path / victim).unlink()
    with pytest.raises(CTRNetError, match=victim if damage else rf"2\.jpg.*{victim.split('/')[0]}"):
        PairedDataset(tmp_path)


def test_validation_pairs_are_not_trained_on(tmp_path):
    layout(tmp_path, "images", "labels", names="abcde")
    train, val = (
        {p.image.stem for p in PairedDataset(tmp_path, split, holdout=3).pairs}
        for split in ("train", "val")
    )
    assert (train, val) == (set("bce"), set("ad"))


@pytest.mark.parametrize("text_height", [None, (12, 40)])
def test_augmentation_moves_pictures_and_masks_together(tmp_path, text_height):
    layout(tmp_path, "all_images", "all_labels", "all_gts")
    dataset = PairedDataset(tmp_path, size=(96, 128), text_height=text_height)
    samples = [dataset[index]["inputs"] for index in range(12)]
    for sample in samples:
        ink = (sample["image"].int() - sample["label"]).abs().amax(2, keepdim=True) > 80
        assert ink.any() and sample["mask"][ink].float().mean() > 250
    assert len({sample["image"].numpy().tobytes() for sample in samples}) == 12


def test_rtv_is_cached_by_content(tmp_path, monkeypatch):
    one, other = (np.asarray(picture)[:64, :64] for picture in SIGN[:2])
    first = paired.cached_rtv(one, tmp_path)
    assert (paired.cached_rtv(other, tmp_path) != first).any()
    monkeypatch.setattr(paired, "rtv", None)
    assert (paired.cached_rtv(one, tmp_path) == first).all()
