"""The networks and losses. Importing this registers them in mmagic's `MODELS`."""

from ctrnet.models import (
    context,
    ctrnet,
    discriminator,
    encoder_decoder,
    generator,
    lgcm,
    losses,
    res_spade,
    structure,
)

__all__ = [
    "context",
    "ctrnet",
    "discriminator",
    "encoder_decoder",
    "generator",
    "lgcm",
    "losses",
    "res_spade",
    "structure",
]
