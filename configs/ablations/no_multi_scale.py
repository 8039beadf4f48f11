"""L1 at full size alone."""

_base_ = "../ctrnet_enstext.py"

model = dict(losses=dict(multi_scale=dict(scales=[(10, 2)])))
