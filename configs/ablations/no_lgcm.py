"""No LGCM blocks, and so no use for the context."""

_base_ = "../ctrnet_enstext.py"

model = dict(generator=dict(blocks=0, context_encoder=None), losses=dict(align=None))
