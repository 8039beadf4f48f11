"""No ResSPADE: the context does not guide the fill."""

_base_ = "full.py"

model = dict(generator=dict(lgcm=dict(res_spade=None)))
train_cfg = dict(max_iters=2400)
