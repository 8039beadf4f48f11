"""The shipped detector: real photos with polygons, synthetic text, and scenes with none."""

_base_ = [
    "_base_/models/pan_lite.py",
    "_base_/datasets/backgrounds_with_text.py",
    "_base_/datasets/print_fonts.py",
    "_base_/schedules/muon.py",
    "_base_/runtime.py",
]

train_dataloader = dict(
    batch_size=20,
    dataset=dict(
        type="TextDetectionDataset",
        length=1_000_000,
        photos=["data/totaltext/all_images", "data/icdar2015/all_images"],
        size=(320, 320),
        real=0.5,
        insets=0.45,
        print_fonts=_base_.print_fonts,
        drawings=["data/clipart"],
        icons=["data/icons"],
        synthesiser=dict(
            backgrounds=["data/backgrounds"],
            fonts=["data/fonts"],
            blocks=(3, 8),
            short=0.35,
            text_height=(5, 72),
            exclude=_base_.with_text,
        ),
    ),
)
train_cfg = dict(type="StreamTrainLoop", max_iters=6900, echo=4)
optim_wrapper = dict(optimizer=dict(lr=1.2e-3), clip_grad=dict(max_norm=5.0))
