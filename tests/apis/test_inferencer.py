import cv2
import numpy as np
import pytest
import torch

import ctrnet
from support import pixels, sign

SIGN = sign()
BGR = np.asarray(SIGN.picture)[..., ::-1]


def test_paths_folders_and_arrays_give_the_command_lines_pixels(
    inferencer, cli, photo, tmp_path_factory
):
    from mmengine.infer import BaseInferencer

    cli("erase", photo, "-o", result := tmp_path_factory.mktemp("out") / "a.png")
    predictions = inferencer([str(photo), photo.parent, BGR])["predictions"]
    assert isinstance(inferencer, BaseInferencer) and len(predictions) == 3
    for prediction in predictions:
        assert (prediction["image"] == cv2.imread(str(result))).all()
        assert (prediction["image"] == BGR)[prediction["mask"] == 0].all() and prediction[
            "polygons"
        ]


@pytest.mark.parametrize(
    "array",
    [BGR[..., 0], np.dstack([BGR, np.full((160, 240), 255, np.uint8)]), BGR * np.uint16(257)],
)
def test_arrays_come_back_in_their_own_form(inferencer, array):
    before = array.copy()
    image = inferencer(array, polygons=SIGN.polygons)["predictions"][0]["image"]
    assert (image.shape, image.dtype) == (array.shape, array.dtype)
    assert (array == before).all() and (image != array).any()


def test_options_follow_the_ecosystem(inferencer, tmp_path):
    result = inferencer(
        BGR, return_datasamples=True, return_vis=True, out_dir=tmp_path, save_mask=True
    )
    sample = result["predictions"][0]
    assert result["visualization"][0].shape == (160, 480, 3)
    assert (cv2.imread(sample.out_path) == sample.image).all() and (
        pixels(tmp_path / "0.mask.png") == sample.mask
    ).all()
    with pytest.warns(UserWarning, match="overwrite"):
        inferencer(BGR[:50], out_dir=tmp_path)
    assert pixels(tmp_path / "0.png").shape == BGR.shape


@pytest.mark.parametrize(
    "bad", [BGR / 255, BGR[:0], np.zeros((4, 4, 2), np.uint8), None, "nothing.png"]
)
def test_bad_inputs_raise_our_error(inferencer, bad):
    with pytest.raises(ctrnet.CTRNetError):
        inferencer(bad)


def test_one_bad_file_does_not_lose_the_batch(inferencer, photo):
    photo.with_name("cut.png").write_bytes(photo.read_bytes()[:3000])
    with pytest.warns(UserWarning, match=r"cut\.png"):
        bad, good = inferencer(photo.parent)["predictions"]
    assert bad["image"] is None and "cut.png" in bad["error"] and good["polygons"]


def test_mmagic_inferencer_gives_the_command_lines_pixels(registered, cli, photo, tmp_path):
    from mmagic.apis import MMagicInferencer

    editor = MMagicInferencer("ctrnet", device="cpu")
    cv2.imwrite(
        mask := str(tmp_path / "mask.png"),
        np.pad(np.full((60, 200), 255, np.uint8), ((10, 90), (20, 20))),
    )
    for name, options in (("all", {}), ("masked", {"mask": mask})):
        (result,) = editor.infer(
            img=str(photo), result_out_dir=str(tmp_path / f"{name}.png"), **options
        )
        cli(
            "erase",
            photo,
            "-o",
            tmp_path / "cli.png",
            "--overwrite",
            *(f"--{k}={v}" for k, v in options.items()),
        )
        assert (pixels(tmp_path / f"{name}.png") == pixels(tmp_path / "cli.png")).all()
        assert (result["image"][..., ::-1] == pixels(tmp_path / "cli.png")).all()


def test_mmagics_own_tasks_still_work(registered, photo, tmp_path):
    from mmagic.apis import MMagicInferencer

    torch.save({}, tmp_path / "untrained.pth")
    with pytest.warns(UserWarning, match="overridden"):
        editor = MMagicInferencer("srcnn", model_ckpt=str(tmp_path / "untrained.pth"), device="cpu")
    editor.infer(img=str(photo), result_out_dir=str(tmp_path / "large.png"))
    assert pixels(tmp_path / "large.png").shape == (640, 960, 3)


def test_any_mmocr_detector_can_choose_the_text(registered, cli, photo, tmp_path):
    """A DBNet whose last bias makes everything text finds one region, the whole image."""
    from mmengine import Config
    from mmengine.registry import DefaultScope
    from mmocr.registry import MODELS

    (config := tmp_path / "db.py").write_text(
        "_base_ = 'mmocr::textdet/dbnet/dbnet_resnet18_fpnc_1200e_icdar2015.py'\n"
        "model = dict(backbone=dict(init_cfg=None))"
    )
    with DefaultScope.overwrite_default_scope("mmocr"):
        state = MODELS.build(Config.fromfile(config).model).state_dict()
    state["det_head.binarize.6.bias"].fill_(50)
    torch.save({"state_dict": state}, tmp_path / "db.pth")
    code, out, error = cli("erase", photo, "--detector", config, tmp_path / "db.pth")
    assert code == 0 and "erased 1 region " in out, error
