import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

import ctrnet
from ctrnet.models.graphs import EraserGraph
from ctrnet.models.structure import push_pull
from support import sign


def test_the_result_does_not_depend_on_the_windows_size(pipeline):
    scene = sign((768, 768), [("Centre", 340, 365, 30)])
    inputs = pipeline.eraser.inputs(np.asarray(scene.picture), scene.polygons)
    graph = EraserGraph(ctrnet.load_model("lite").generator)
    whole = graph.run(**inputs)[0][..., 256:512, 256:512]
    window = graph.run(**{name: value[..., 256:512, 256:512] for name, value in inputs.items()})[0]
    assert np.abs(whole - window).max() < 1 / 255


def test_the_perception_head_is_mmocrs_panet_frozen_and_in_no_checkpoint():
    from mmocr.models import PANet

    model = ctrnet.load_model("lite")
    assert type(model.perception) is PANet and not model.train().perception.training
    assert not any(p.requires_grad for p in model.perception.parameters())
    assert all(key.startswith("generator.") for key in model.state_dict())


@given(st.integers(0, 1000))
def test_push_pull_keeps_what_is_known_and_reads_nothing_else(seed):
    torch.manual_seed(seed)
    image, known = torch.rand(1, 3, 32, 48), (torch.rand(1, 1, 32, 48) > 0.6).float()
    filled = push_pull(image, known)
    assert torch.allclose(filled * known, image * known, atol=1e-6)
    assert torch.equal(filled, push_pull(image * known, known))
    assert filled.min() >= -1e-6 and filled.max() <= 1 + 1e-6
