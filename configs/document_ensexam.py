"""Fine-tune the shipped model for worksheets on SCUT-EnsExam, or on pairs laid out like it."""

_base_ = ["_base_/models/document.py", "_base_/datasets/enstext.py", "_base_/runtime.py"]

load_from = "document"
data_root = "data/SCUT-EnsExam"
train_dataloader = dict(
    batch_size=16,
    dataset=dict(
        type="SCUTEnsExam",
        size=(256, 256),
        text_height=(24, 96),
        max_rotation=3,
        mirror=0.0,  # the shapes of letters are what tells a pen from print
        rtv_cache=None,
    ),
)
val_dataloader = dict(dataset=dict(type="SCUTEnsExam"))
test_dataloader = dict(dataset=dict(type="SCUTEnsExam"))
val_evaluator = test_evaluator = [dict(type="TextRemovalMetric"), dict(type="PageMetric")]
train_cfg = dict(type="StreamTrainLoop", max_iters=10000, val_interval=1000)
optim_wrapper = dict(
    type="OptimWrapper", optimizer=dict(type="AdamW", lr=2e-4), clip_grad=dict(max_norm=2.0)
)
param_scheduler = dict(type="CosineAnnealingLR", by_epoch=False, end=10000)
