"""Fine-tune the shipped eraser on a folder of your own pairs: set `data_root`."""

_base_ = ["_base_/models/lite.py", "_base_/datasets/enstext.py", "_base_/runtime.py"]

load_from = "lite"
data_root = "data/pairs"
train_dataloader = dict(
    batch_size=16,
    num_workers=2,
    dataset=dict(type="PairedDataset", size=(128, 128), text_height=(12, 44), rtv_cache=None),
)
val_dataloader = dict(dataset=dict(type="PairedDataset"))
test_dataloader = dict(dataset=dict(type="PairedDataset"))
train_cfg = dict(type="StreamTrainLoop", max_iters=2000, val_interval=250)
optim_wrapper = dict(
    type="OptimWrapper", optimizer=dict(type="AdamW", lr=1e-4), clip_grad=dict(max_norm=2.0)
)
param_scheduler = dict(type="CosineAnnealingLR", by_epoch=False, end=2000)
