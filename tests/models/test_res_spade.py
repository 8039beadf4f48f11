import torch

from ctrnet.models.res_spade import ResSPADE


def test_folding_the_upsampling_changes_nothing():
    torch.manual_seed(0)
    block = ResSPADE(6, 5, hidden=4).eval()
    x, context = torch.randn(2, 6, 10, 14), torch.randn(2, 5, 5, 7)
    before = block(x, context)
    block.fold_upsampling()
    assert block.context_stride == 1 and torch.allclose(block(x, context), before, atol=1e-4)
