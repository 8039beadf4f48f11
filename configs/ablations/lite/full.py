"""`lite`, for six minutes on one core. The other files here take the same time."""

_base_ = "../../lite.py"

model = dict(losses=dict(stroke=dict(core_weight=0.0)))
train_dataloader = dict(
    batch_size=8, num_workers=0, dataset=dict(size=(96, 96), heavy=0.0, forms=0.0)
)
train_cfg = dict(max_iters=2150, echo=2)
optim_wrapper = dict(optimizer=dict(lr=1.5e-3))
