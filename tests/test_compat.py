import importlib
import pickle
import subprocess
import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
import torch

from ctrnet import compat
from ctrnet.aggregation import pixel_group


def test_numpy_aliases_are_back(registered):
    assert np.bool8 is np.bool_ and np.int0 is np.intp and np.float32 in np.sctypes["float"]


def test_mmengine_can_tell_that_native_ops_are_missing(registered):
    from mmengine.utils.dl_utils import mmcv_full_available

    assert not mmcv_full_available()


def test_a_missing_native_op_explains_itself(registered):
    from mmcv.ops import nms

    with pytest.raises(ImportError, match="compiled mmcv"):
        nms(torch.zeros(1, 4), torch.zeros(1), 0.5)


@pytest.mark.parametrize(
    "name", [*compat.DIFFUSION_MODULES, "mmagic.datasets.transforms.albu_function"]
)
def test_placeholders_import_and_name_what_they_need(registered, name):
    with pytest.raises(ImportError, match=r"needs (diffusers|albumentations)"):
        importlib.import_module(name).Anything()


def test_diffusers_is_not_scanned(registered):
    from mmagic.models.archs import REGISTERED_DIFFUSERS_MODELS

    assert REGISTERED_DIFFUSERS_MODELS == []


def test_configs_inherit_from_other_packages(tmp_path):
    from mmengine import Config

    (tmp_path / "c.py").write_text(
        "_base_ = 'mmocr::textdet/panet/_base_panet_resnet18_fpem-ffm.py'"
    )
    assert Config.fromfile(tmp_path / "c.py").model.type == "PANet"


def test_log_histories_load_but_getattr_reaches_nothing_else(registered, tmp_path):
    from mmengine.logging import HistoryBuffer

    class Lookup:
        def __reduce__(self):
            return getattr, (HistoryBuffer, "__init__")

    torch.save(HistoryBuffer([1.0, 3.0], [1, 1]), tmp_path / "log.pth")
    assert torch.load(tmp_path / "log.pth", weights_only=True).mean() == 2
    torch.save(Lookup(), tmp_path / "lookup.pth")
    with pytest.raises((ValueError, pickle.UnpicklingError), match="__init__"):
        torch.load(tmp_path / "lookup.pth", weights_only=True)


def test_a_working_environment_is_left_alone(monkeypatch):
    monkeypatch.setattr(compat, "_missing", lambda name: False)
    monkeypatch.setattr(importlib.metadata, "version", lambda name: "0.23.0")
    monkeypatch.setattr(sys, "modules", modules := {**sys.modules, "mmcv._ext": ModuleType("real")})
    for name in compat.DIFFUSION_MODULES:
        modules.pop(name, None)
    before, target = dict(modules), SimpleNamespace()
    for _, fix in compat.FIXES:
        fix(target)
    assert modules == before and not vars(target)


def test_pixel_group_follows_the_embedding_not_the_distance(registered):
    from mmocr.models.textdet.postprocessors import pan_postprocessor

    assert pan_postprocessor.pixel_group is pixel_group
    kernels = np.array([[1, 0, 0, 0, 0, 2, 0, 0]])
    text = np.array([[1, 1, 1, 1, 1, 1, 0, 1]], bool)
    embedding = np.array([[0, 0, 0, 0, 0, 9, 9, 9]], float)[..., None]
    groups = pixel_group(np.full((1, 8), 0.5), text, embedding, kernels, kernels, 3, 3.0)
    assert groups == [[0, 0], [0.5, 5, 0, 0, 1, 0, 2, 0, 3, 0, 4, 0], [0.5, 1, 5, 0]]


def test_custom_imports_is_enough_in_a_strangers_config(tmp_path):
    (tmp_path / "c.py").write_text(
        "custom_imports = dict(imports=['ctrnet'])\n"
        "block = dict(type='LGCM', channels=8, res_spade=dict(type='ResSPADE', context_channels=4))"
    )
    script = (
        "from mmagic.registry import MODELS, DATASETS; from mmengine import Config\n"
        "print(type(MODELS.build(Config.fromfile('c.py').block)), DATASETS.get('SCUTSyn'))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert "lgcm.LGCM" in run.stdout and "scut.SCUTSyn" in run.stdout, run.stderr
