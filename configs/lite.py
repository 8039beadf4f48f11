"""The shipped eraser, trained on synthetic scenes alone."""

_base_ = ["_base_/models/lite.py", "_base_/schedules/muon.py", "_base_/runtime.py"]

steps = 15000
train_dataloader = dict(
    batch_size=24,
    num_workers=1,
    sampler=dict(type="StreamSampler", shuffle=False),
    collate_fn=dict(type="default_collate"),
    dataset=dict(
        type="SyntheticTextDataset",
        length=1_000_000,
        backgrounds=["data/backgrounds", "data/totaltext/all_images"],
        fonts=["data/fonts"],
        size=(96, 128),
        text_height=(9, 48),
        blocks=(2, 3),
    ),
)
# Held out: other words, on photos that training never sees.
val_dataloader = test_dataloader = dict(
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(
        type="SyntheticTextDataset",
        length=100,
        test_mode=True,
        backgrounds=["data/icdar2015/all_images"],
        fonts=["data/fonts"],
        size=(256, 256),
        text_height=(10, 64),
        seed=1,
    ),
)
val_evaluator = test_evaluator = [dict(type="TextRemovalMetric")]
val_cfg = test_cfg = dict()
train_cfg = dict(type="StreamTrainLoop", max_iters=steps, val_interval=5000)
param_scheduler = [
    dict(type="LinearLR", start_factor=0.02, by_epoch=False, end=100),
    dict(
        type="LinearLR",
        start_factor=1.0,
        end_factor=0.02,
        by_epoch=False,
        begin=4500,
        end=steps,
    ),
]
