model = dict(
    _scope_="mmocr",
    type="PANet",
    data_preprocessor=dict(
        type="ImgDataPreprocessor", mean=[123.675, 116.28, 103.53], std=[58.395, 57.12, 57.375]
    ),
    backbone=dict(
        type="TimmPyramid",
        name="mobilenetv4_conv_small.e2400_r224_in1k",
        layers=["blocks.0", "blocks.1", "blocks.2", "blocks.3"],
    ),
    neck=dict(type="TopDownNeck", in_channels=[32, 64, 96, 128], depth=2),
    det_head=dict(
        type="PANHead",
        in_channels=[32],
        hidden_dim=32,
        out_channel=2,
        module_loss=dict(type="TextKernelLoss"),
    ),
)
