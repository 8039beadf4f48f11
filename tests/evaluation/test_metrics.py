import json

import numpy as np
import pytest
import torch
from scipy import linalg
from skimage.metrics import structural_similarity

from ctrnet.evaluation.fid import frechet_distance
from ctrnet.evaluation.pixels import MS_SSIM_WEIGHTS, pixel_scores
from ctrnet.evaluation.scorer import detection_scores
from ctrnet.io.polygons import format_polygons
from support import SHARED, needs_shared, sign

SIGN = sign()


@needs_shared
def test_figures_match_the_fields_script(cli):
    folder = SHARED / "data/real/enstext"
    figures = json.loads(cli("evaluate", folder / "all_images", folder / "all_labels", "--json")[1])
    reference = json.loads((SHARED / "reference/metrics.json").read_text())
    for key in ("psnr", "mssim", "mse", "age", "peps", "pceps"):
        assert figures[key] == pytest.approx(reference[key], 1e-3), key


def test_a_square_of_known_error():
    label = np.full((512, 512, 3), 100, np.uint8)
    result = label.copy()
    result[100:164, 100:164] = 151
    scores = pixel_scores(result, label)
    expected = {
        "mse": 0.04 / 64,
        "psnr": 10 * np.log10(1600),
        "age": 51 / 64,
        "peps": 1 / 64,
        "pceps": (62 / 512) ** 2,
    }
    assert {key: scores[key] for key in expected} == pytest.approx(expected)


def test_ms_ssim_against_scikit_image():
    a, b = (
        np.asarray(x.convert("L"), float) for x in sign((512, 512), [("Words", 60, 90, 120)])[:2]
    )
    ours, expected = pixel_scores(*(np.dstack([x] * 3).astype(np.uint8) for x in (a, b))), 1
    for level, weight in enumerate(MS_SSIM_WEIGHTS):
        k1 = 0.01 if level == 4 else 1e4  # a huge constant leaves the contrast-structure term
        expected *= (
            structural_similarity(
                a, b, data_range=255, gaussian_weights=True, use_sample_covariance=False, K1=k1
            )
            ** weight
        )
        a, b = (x.reshape(len(x) // 2, 2, -1, 2).mean((1, 3)) for x in (a, b))
    assert ours["ms_ssim"] == pytest.approx(expected, 1e-5) and ours["ms_ssim"] < ours["mssim"]


def test_frechet_distance_against_the_matrix_root():
    a, b = np.random.default_rng(0).normal(size=(2, 50, 6)) * [[[1]], [[2]]]
    cov_a, cov_b = np.cov(a.T), np.cov(b.T)
    expected = np.square(a.mean(0) - b.mean(0)).sum() + np.trace(
        cov_a + cov_b - 2 * linalg.sqrtm(cov_a @ cov_b)
    )
    assert frechet_distance(a, b) == pytest.approx(expected.real)


def test_detection_scores():
    one, two = SIGN.polygons
    scores = detection_scores([[one + 1, one + 500, one + 900], []], [[one], [two]])
    assert scores == pytest.approx({"recall": 0.5, "precision": 1 / 3, "f": 0.4})


def test_folders_with_fid_and_detection(cli, tmp_path):
    from mmagic.evaluation.functional.fid_inception import fid_inception_v3

    torch.manual_seed(0)
    state = fid_inception_v3(load_ckpt=False).state_dict()
    for value in state.values():
        if value.ndim == 4:
            torch.nn.init.kaiming_normal_(value)
    torch.save(state, tmp_path / "inception.pth")
    for folder in ("text", "clean", "marks"):
        (tmp_path / folder).mkdir()
    scene = sign(words=[("COFFEE", 30, 20, 34)])
    for name in "ab":
        scene.picture.save(tmp_path / f"text/{name}.png")
        scene.clean.save(tmp_path / f"clean/{name}.bmp")
        (tmp_path / f"marks/{name}.txt").write_bytes(format_polygons(scene.polygons))
    options = "--json", "--fid", tmp_path / "inception.pth", "--polygons", tmp_path / "marks"
    text, clean = (
        json.loads(cli("evaluate", tmp_path / f, tmp_path / "clean", *options)[1])
        for f in ("text", "clean")
    )
    assert text["fid"] > 1e-3 > abs(clean["fid"]) and (text["recall"], clean["recall"]) == (1, 0)

    (tmp_path / "text/b.png").unlink()
    code, _, error = cli("evaluate", tmp_path / "text", tmp_path / "clean")
    assert code == 1 and "b.bmp" in error
