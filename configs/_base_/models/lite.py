model = dict(
    type="CTRNet",
    generator=dict(
        type="CTRNetGenerator",
        context_encoder=dict(type="LiteContextEncoder", widths=(32, 64, 96, 128)),
        structure_generator=dict(type="StrokeFill", widths=(32, 64, 96)),
        encoder_decoder=dict(type="LiteEncoderDecoder", widths=(32, 64, 96)),
        lgcm=dict(
            type="LiteLGCM",
            channels=96,
            wide_channels=128,
            res_spade=dict(
                type="ResSPADE",
                context_channels=96,
                hidden=32,
                kernel=1,
                context_stride=1,
                norm=False,
            ),
        ),
        blocks=2,
        blend_gain=4.0,
    ),
    erasing=dict(text_height=40, margin=8, multiple=16),
    losses=dict(
        composite=dict(type="CompositeLoss", weight=10.0),
        stroke=dict(type="StrokeLoss", weight=1.0),
    ),
)
