"""The hard mask wherever the paper uses the soft one."""

_base_ = "../ctrnet_enstext.py"

model = dict(generator=dict(hard_mask=True))
