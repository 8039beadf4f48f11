"""The paper's last stage. It does not state the decay factor; 0.1 is our choice."""

optim_wrapper = dict(
    constructor="MultiOptimWrapperConstructor",
    generator=dict(type="OptimWrapper", optimizer=dict(type="Adam", lr=1e-4, betas=(0.0, 0.9))),
    discriminator=dict(type="OptimWrapper", optimizer=dict(type="Adam", lr=1e-4, betas=(0.0, 0.9))),
)
train_cfg = dict(type="StreamTrainLoop", max_epochs=150, val_interval=2000)
param_scheduler = dict(
    type="MultiStepLR", milestones=[100], gamma=0.1, end=150, convert_to_iter_based=True
)
