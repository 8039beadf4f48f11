"""The whole method at 1/8 of the width, on pairs from `ctrnet synth`: minutes on a CPU."""

_base_ = "ctrnet_enstext.py"

data_root = "data/synthetic"
model = dict(
    generator=dict(
        structure_generator=dict(channels=8),
        context_encoder=dict(channels=32, dense_blocks=2, teacher_channels=24),
        encoder_decoder=dict(channels=32),
        lgcm=dict(channels=32, heads=2, res_spade=dict(context_channels=32, hidden=16)),
        blocks=2,
    ),
    erasing=dict(min_window=64),
    discriminator=dict(channels=8),
    losses=dict(align=dict(teacher="mobilenetv3_small_100.lamb_in1k")),
)
train_dataloader = dict(
    batch_size=4, num_workers=0, dataset=dict(type="PairedDataset", size=(64, 64))
)
val_dataloader = dict(dataset=dict(type="PairedDataset"))
test_dataloader = dict(dataset=dict(type="PairedDataset"))
optim_wrapper = dict(generator=dict(optimizer=dict(lr=1e-3)))
train_cfg = dict(max_iters=1000, val_interval=500)
param_scheduler = dict(by_epoch=False, convert_to_iter_based=False, milestones=[800], end=1000)
stages = dict(
    pan=dict(
        model=dict(neck=dict(conv_out=16), det_head=dict(in_channels=[16] * 4, hidden_dim=16)),
        train_dataloader=dict(dataset=dict(text_height=None)),
        train_cfg=dict(max_iters=300),
        param_scheduler=dict(by_epoch=False, convert_to_iter_based=False, end=300),
    ),
    structure=dict(train_cfg=dict(max_iters=600)),
)
