"""The optimiser of the shipped weights."""

optim_wrapper = dict(
    type="OptimWrapper",
    optimizer=dict(
        type="TimmMuon", lr=1.2e-3, weight_decay=0.05, nesterov=True, normalize_spatial=False
    ),
    clip_grad=dict(max_norm=2.0),
)
