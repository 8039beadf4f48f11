import pytest
import torch
from torch import nn

from ctrnet.models.graphs import has_fast_bfloat16
from ctrnet.models.int8 import Int8Conv, Int8Doubling
from ctrnet.models.layers import conv

pytestmark = pytest.mark.skipif(not has_fast_bfloat16(), reason="int8 is not used on this CPU")

LAYERS = {
    "plain": (Int8Conv, lambda: conv(32, 8)),
    "reflected": (Int8Conv, lambda: conv(32, 8, reflect=True)),
    "halving": (Int8Conv, lambda: nn.Conv2d(32, 8, 4, 2, 1, bias=False)),
    "doubling": (Int8Doubling, lambda: nn.ConvTranspose2d(32, 8, 4, 2, 1)),
}
INPUTS = {
    "signed": lambda x: x,
    "positive": lambda x: 300 * x.relu(),
    "negative": lambda x: -x.abs() - 1,
    "zero": torch.zeros_like,
}


@pytest.mark.parametrize("kind", LAYERS)
@pytest.mark.parametrize("values", INPUTS)
@torch.no_grad()
def test_a_layer_in_integers_is_within_rounding_of_the_real_one(kind, values):
    torch.manual_seed(0)
    quantised, make = LAYERS[kind]
    layer, x = make(), INPUTS[values](torch.randn(2, 32, 6, 10)).bfloat16()
    expected, result = layer(x.float()), quantised(layer, torch.float32)(x)
    assert result.shape == expected.shape
    assert (result - expected).norm() <= 0.02 * expected.norm() + 1e-6
