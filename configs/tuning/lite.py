"""The shipped eraser, trained further on one CPU core."""

_base_ = "../lite.py"

load_from = "lite"
randomness = dict(seed=5)
model = dict(losses=dict(stroke=dict(core_weight=75.0)))
train_dataloader = dict(batch_size=12, num_workers=0, dataset=dict(heavy=0.3, forms=0.35, seed=5))
train_cfg = dict(max_iters=3000, echo=1)
val_dataloader = val_evaluator = val_cfg = None
optim_wrapper = dict(optimizer=dict(lr=1.5e-4))
custom_hooks = [*_base_.custom_hooks, dict(type="FreezeHook")]
