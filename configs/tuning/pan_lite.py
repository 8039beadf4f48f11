"""The shipped detector, trained further on one CPU core."""

_base_ = "../pan_lite.py"

load_from = "pan_lite"
randomness = dict(seed=5)
train_dataloader = dict(batch_size=7, num_workers=0, dataset=dict(real=0.47, seed=5))
train_cfg = dict(max_iters=4600, echo=2, focus=0.25)
optim_wrapper = dict(
    optimizer=dict(lr=4e-4), paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.5)))
)
custom_hooks = [
    *_base_.custom_hooks,
    dict(
        type="FreezeHook", norms="backbone", parameters=r"network\.(conv_stem|bn1|blocks_0)|\.dw_"
    ),
]
