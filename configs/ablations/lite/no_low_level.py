"""No structure: the decoder gets the image itself, and may change it more."""

_base_ = "full.py"

model = dict(generator=dict(structure_generator=dict(fill=False), encoder_decoder=dict(gain=0.5)))
