"""The shipped model for worksheets, trained further on one CPU core."""

_base_ = "../document.py"

load_from = "document"
randomness = dict(seed=5)
train_dataloader = dict(
    batch_size=6, num_workers=0, dataset=dict(size=(192, 192), grey=0.4, seed=5)
)
train_cfg = dict(max_iters=1800, echo=2, focus=0.5)
val_dataloader = val_evaluator = val_cfg = None
optim_wrapper = dict(optimizer=dict(lr=8e-5))
custom_hooks = [*_base_.custom_hooks, dict(type="FreezeHook")]
