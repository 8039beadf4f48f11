"""SCUT-EnsText. It has no validation split, so one training pair in 50 is held out."""

data_root = "data/SCUT-EnsText"
train_dataloader = dict(
    batch_size=2,
    num_workers=4,
    sampler=dict(type="StreamSampler"),
    collate_fn=dict(type="default_collate"),
    dataset=dict(type="SCUTEnsText", split="train", size=(512, 512), rtv_cache="work_dirs/rtv"),
)
val_dataloader = dict(
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(type="SCUTEnsText", split="val"),
)
test_dataloader = dict(
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(type="SCUTEnsText", split="test"),
)
val_evaluator = [dict(type="TextRemovalMetric")]
test_evaluator = [dict(type="TextRemovalMetric")]
val_cfg = dict()
test_cfg = dict()
