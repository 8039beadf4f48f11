"""The align loss weighted 3, and the structure loss 2."""

_base_ = "../ctrnet_enstext.py"

model = dict(losses=dict(align=dict(weight=3.0), structure=dict(weight=2.0)))
