"""The shipped eraser, trained on synthetic scenes alone."""

_base_ = [
    "_base_/models/lite.py",
    "_base_/datasets/print_fonts.py",
    "_base_/schedules/muon.py",
    "_base_/runtime.py",
]

model = dict(losses=dict(stroke=dict(core_weight=50.0)))
train_dataloader = dict(
    batch_size=24,
    dataset=dict(
        type="SyntheticTextDataset",
        length=1_000_000,
        backgrounds=["data/backgrounds", "data/totaltext/all_images"],
        fonts=["data/fonts"],
        size=(128, 128),
        text_height=(9, 48),
        blocks=(2, 4),
        heavy=0.2,
        forms=0.2,
        captions=0.1,
        print_fonts=_base_.print_fonts,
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
train_cfg = dict(type="StreamTrainLoop", max_iters=7400, echo=10, val_interval=100_000)
optim_wrapper = dict(optimizer=dict(lr=1.2e-3))
