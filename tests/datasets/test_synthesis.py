import cv2
import numpy as np
import pytest

from ctrnet import CTRNetError
from ctrnet.datasets.detection import TextDetectionDataset
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis import Synthesiser
from ctrnet.datasets.synthesis.lettering import Lettering
from ctrnet.datasets.synthetic import SyntheticTextDataset
from ctrnet.geometry import corners, soft_mask
from support import pixels


def test_a_scene_depends_on_its_seed_and_number_alone(materials):
    one, other, reseeded = (
        Synthesiser(**materials, size=(96, 128), seed=seed) for seed in (1, 1, 2)
    )
    other.scene(8)
    assert (one.scene(3).image == other.scene(3).image).all()
    assert (one.scene(3).image != one.scene(4).image).any() and (
        one.scene(3).image != reseeded.scene(3).image
    ).any()


def test_polygons_and_strokes_mark_where_the_pair_differs(materials):
    synthesiser, marked, stroked = (
        Synthesiser(**materials, size=(128, 128), text_height=(10, 40)),
        [],
        [],
    )
    for number in range(60):
        scene = synthesiser.scene(number)
        differs = np.abs(scene.image.astype(int) - scene.label).max(2) > 40
        marked += list(soft_mask((128, 128), scene.polygons)[differs] > 0)
        stroked += list(scene.strokes[differs])
    assert len(marked) > 20_000 and np.mean(marked) > 0.99 and np.mean(stroked) > 0.99


def test_the_command_writes_aligned_folders(pairs, cli, materials):
    assert [
        len(list((pairs / "test" / name).iterdir()))
        for name in ("all_images", "all_labels", "all_gts", "all_strokes")
    ] == [5] * 4
    assert set(np.unique(pixels(pairs / "test/all_strokes/000000.png"))) == {0, 255}
    code, _, error = cli(
        "synth",
        "-o",
        pairs / "test",
        "--backgrounds",
        *materials["backgrounds"],
        "--fonts",
        *materials["fonts"],
    )
    assert code == 1 and "--overwrite" in error


@pytest.mark.parametrize("empty", ["fonts", "backgrounds"])
def test_an_empty_folder_is_named(materials, tmp_path, empty):
    with pytest.raises(CTRNetError, match=str(tmp_path)):
        Synthesiser(**{**materials, empty: [str(tmp_path)]})


def test_the_registered_data_sets_give_their_models_samples(materials, pairs):
    inputs = SyntheticTextDataset(4, size=(32, 48), **materials)[9]["inputs"]
    assert {k: v.shape[2] for k, v in inputs.items()} == {
        "image": 3,
        "label": 3,
        "strokes": 1,
        "mask": 1,
        "soft_mask": 1,
    }
    crops = TextDetectionDataset(
        [str(pairs / "train/all_images")], 9, (64, 64), synthesiser=materials
    )
    counts = [crops[i]["data_samples"][0].count_nonzero() for i in range(40)]
    assert crops[0]["inputs"].shape == (3, 64, 64) and min(counts) == 0 < max(counts)


def test_an_inset_brings_its_own_targets(tmp_path):
    for name in ("all_images", "all_gts"):
        (tmp_path / name).mkdir()
    photo = np.full((200, 200, 3), 40, np.uint8)
    photo[80:110, 50:150] = 220
    cv2.imwrite(str(tmp_path / "all_images/a.png"), photo)
    (tmp_path / "all_gts/a.txt").write_text("50,80,149,80,149,109,50,109")
    plain, with_insets = (
        TextDetectionDataset([str(tmp_path / "all_images")], 9, (128, 128), insets=share)
        for share in (0, 1)
    )
    moved = 0
    for index in range(20):
        before, after = plain[index], with_insets[index]
        covered = (before["inputs"] != after["inputs"]).any(0)[2::4, 2::4]
        changed = (before["data_samples"] != after["data_samples"]).any(0)
        assert covered.any() and covered[changed].all()
        moved += int(changed.any())
    assert moved > 10


def test_a_region_marked_illegible_counts_where_it_plainly_shows_text(tmp_path):
    for name in ("all_images", "all_gts"):
        (tmp_path / name).mkdir()
    photo = np.full((120, 200, 3), 128, np.uint8)
    for top, size, tone in ((0, 1, 0), (40, 1, 120), (80, 0.3, 0)):
        cv2.putText(photo, "12", (4, top + round(26 * size)), 0, size, (tone,) * 3, 2)
    cv2.imwrite(str(tmp_path / "all_images/a.png"), photo)
    boxes = [(0, 0, 44, 30), (0, 40, 44, 70), (0, 80, 20, 89), (300, 0, 344, 30)]
    rows = (",".join(map(str, [*polygon.ravel(), "###"])) for polygon in corners(boxes))
    (tmp_path / "all_gts/a.txt").write_text("\n".join(rows))
    assert Photos([str(tmp_path / "all_images")])[0].unclear == [False, True, True, True]


def test_heavy_lines_are_bolder(materials):
    plain, heavy = (
        np.mean(
            [
                Lettering(materials["fonts"], 0, heavy=share).line(4 * n).ink.mean()
                for n in range(100)
            ]
        )
        for share in (0, 1)
    )
    assert heavy > 1.05 * plain
