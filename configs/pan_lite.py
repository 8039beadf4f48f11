"""The shipped detector: real photos with polygons, synthetic text, and scenes with none."""

_base_ = [
    "_base_/models/pan_lite.py",
    "_base_/datasets/backgrounds_with_text.py",
    "_base_/schedules/muon.py",
    "_base_/runtime.py",
]

steps = 16000
train_dataloader = dict(
    batch_size=16,
    num_workers=1,
    sampler=dict(type="StreamSampler", shuffle=False),
    dataset=dict(
        type="TextDetectionDataset",
        length=1_000_000,
        photos=["data/totaltext/all_images", "data/icdar2015/all_images"],
        synthesiser=dict(
            backgrounds=["data/backgrounds"],
            fonts=["data/fonts"],
            blocks=(2, 6),
            short=0.35,
            exclude=_base_.with_text,
        ),
    ),
)
train_cfg = dict(type="StreamTrainLoop", max_iters=steps)
optim_wrapper = dict(optimizer=dict(lr=1.5e-3), clip_grad=dict(max_norm=5.0))
param_scheduler = [
    dict(type="LinearLR", start_factor=0.02, by_epoch=False, end=100),
    dict(
        type="LinearLR",
        start_factor=1.0,
        end_factor=0.02,
        by_epoch=False,
        begin=steps // 4,
        end=steps,
    ),
]
