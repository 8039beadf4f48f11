"""The paper's network and its six losses."""

model = dict(
    type="CTRNet",
    generator=dict(
        type="CTRNetGenerator",
        structure_generator=dict(type="StructureGenerator", channels=32),
        # teacher_channels is the teacher's width at stride 8.
        context_encoder=dict(
            type="ContextEncoder", channels=256, dense_blocks=16, teacher_channels=512
        ),
        encoder_decoder=dict(type="CTRNetEncoderDecoder", channels=256),
        lgcm=dict(
            type="LGCM",
            channels=256,
            res_spade=dict(type="ResSPADE", context_channels=256, hidden=128),
        ),
        blocks=8,
    ),
    erasing=dict(
        text_height=96,
        margin=32,
        multiple=32,
        min_window=512,
        max_window=640,
        rtv=True,
        wipe=False,  # the scores are the network's own
        grain=False,
    ),
    discriminator=dict(type="CTRNetDiscriminator", channels=64),
    losses=dict(
        align=dict(type="AlignLoss", weight=1.0, teacher="resnet50.a1_in1k"),
        structure=dict(type="StructureLoss", weight=2.0),
        multi_scale=dict(type="MultiScaleLoss", weight=1.0),
        perceptual=dict(type="VGGPerceptualLoss", weight=0.01),
        style=dict(type="VGGStyleLoss", weight=120.0),
        adversarial=dict(type="AdversarialLoss", weight=0.1),
    ),
    test_cfg=dict(polygons=["given", "detected"], outputs=["com", "out"]),
)
