"""Strokes found and filled smoothly, with nothing after."""

_base_ = "full.py"

model = dict(generator=dict(encoder_decoder=None, blocks=0))
train_cfg = dict(max_iters=4050)
