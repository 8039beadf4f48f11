_base_ = "lite.py"

# Telling a pen from print is the hard part, so most of the work goes into the context encoder.
model = dict(
    generator=dict(
        context_encoder=dict(widths=(32, 64, 96, 128), depths=(1, 6), norm=True),
        structure_generator=dict(consensus=0.45),
        encoder_decoder=dict(type="PageEncoderDecoder", widths=(32, 48, 64), gain=1 / 8),
        lgcm=dict(channels=64, wide_channels=96),
        blocks=1,
        flatten=True,
        blots=True,
    ),
    erasing=dict(_delete_=True, whole_page=4_500_000, text_height=42, max_window=1280),
    losses=dict(
        composite=dict(log_weight=0.005),
        stroke=dict(weight=1.5, contrast_weight=20.0, print_weight=12.0),
        wrong=dict(type="WrongPixelLoss", weight=12.0),
    ),
    test_cfg=dict(polygons=["detected"]),
)
