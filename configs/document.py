"""The shipped model for worksheets, trained on synthetic pages alone."""

_base_ = [
    "_base_/models/document.py",
    "_base_/datasets/page_materials.py",
    "_base_/schedules/muon.py",
    "_base_/runtime.py",
]

train_dataloader = dict(
    batch_size=12,
    dataset=dict(
        type="SyntheticPageDataset",
        length=1_000_000,
        skew=0.14,
        hard=0.25,
        **_base_.training_materials,
    ),
)
train_cfg = dict(type="StreamTrainLoop", max_iters=8800, echo=6, val_interval=100_000)
val_dataloader = test_dataloader = dict(
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(
        type="SyntheticPageDataset",
        length=200,
        test_mode=True,
        size=(640, 640),
        text_height=(16, 48),
        grey=0.0,
        seed=1,
        **_base_.held_out_materials,
    ),
)
val_evaluator = test_evaluator = [dict(type="PageMetric")]
val_cfg = test_cfg = dict()
