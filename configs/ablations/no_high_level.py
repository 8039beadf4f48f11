"""No high-level guidance: no context encoder and no ResSPADE."""

_base_ = "../ctrnet_enstext.py"

model = dict(
    generator=dict(context_encoder=None, lgcm=dict(res_spade=None)), losses=dict(align=None)
)
