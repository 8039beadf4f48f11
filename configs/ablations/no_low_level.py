"""No low-level guidance: no RTV and no structure generator."""

_base_ = "../ctrnet_enstext.py"

model = dict(
    generator=dict(structure_generator=None), erasing=dict(rtv=False), losses=dict(structure=None)
)
train_dataloader = dict(dataset=dict(rtv_cache=None))
stages = dict(structure=None)
