"""No perceptual or style loss."""

_base_ = "../ctrnet_enstext.py"

model = dict(losses=dict(perceptual=None, style=None))
