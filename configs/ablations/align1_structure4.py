"""The align loss weighted 1, and the structure loss 4."""

_base_ = "../ctrnet_enstext.py"

model = dict(losses=dict(align=dict(weight=1.0), structure=dict(weight=4.0)))
