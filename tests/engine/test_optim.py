import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from ctrnet.engine import optim


class Precisions(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.seen = set()

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **(kwargs or {}))
        self.seen.add(getattr(result, "dtype", None))
        return result


@pytest.mark.parametrize("has_it", [True, False])
def test_bfloat16_is_used_only_by_a_processor_that_has_it(monkeypatch, has_it):
    monkeypatch.setattr(optim, "get_device", lambda: "cpu")
    monkeypatch.setattr(optim, "has_fast_bfloat16", lambda: has_it)
    layer = torch.nn.Linear(16, 16)
    wrapper = optim.BFloat16OptimWrapper(optim.TimmMuon(layer.parameters()))
    before = layer.weight.clone()
    with wrapper.optim_context(layer):
        output = layer(torch.ones(4, 16))
    wrapper.backward(output.sum())
    with Precisions() as step:
        wrapper.step()
    assert (output.dtype == torch.bfloat16) == (torch.bfloat16 in step.seen) == has_it
    assert (layer.weight != before).all()
