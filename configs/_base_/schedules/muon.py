"""How the shipped weights are trained. The batches suit a GPU; docs/training.md has a CPU's."""

optim_wrapper = dict(
    type="OptimWrapper",
    optimizer=dict(
        type="TimmMuon", lr=1.5e-3, weight_decay=0.05, nesterov=True, normalize_spatial=False
    ),
    clip_grad=dict(max_norm=2.0),
)
param_scheduler = [
    dict(type="LinearLR", start_factor=0.02, by_epoch=False, end=200),
    dict(type="LinearLR", start_factor=1.0, end_factor=0.005, by_epoch=False),
]
train_dataloader = dict(
    num_workers=4,
    sampler=dict(type="StreamSampler", shuffle=False),
    collate_fn=dict(type="default_collate"),
)
