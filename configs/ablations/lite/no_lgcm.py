"""No LGCM blocks."""

_base_ = "full.py"

model = dict(generator=dict(blocks=0))
train_cfg = dict(max_iters=2750)
