"""4 LGCM blocks in place of 8."""

_base_ = "../ctrnet_enstext.py"

model = dict(generator=dict(blocks=4))
