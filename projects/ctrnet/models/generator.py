"""The generator: structure and context guide LGCM blocks between an encoder and a decoder."""

from typing import NamedTuple

import torch
from mmagic.registry import MODELS
from torch import Tensor, nn

from ctrnet.models.paper import paper_cells, paper_colour, without_blots
from ctrnet.models.structure import Structure

# Makes flattened paper mid-grey, which the layers take as zero, like their padding.
FLAT_SHIFT = 0.5


class Restoration(NamedTuple):
    """What the generator computes. Images are (N, 3, H, W) RGB, nominally in [0, 1]."""

    image: Tensor  # the paper's I_out
    composite: Tensor  # I_com: the input where the soft mask is 0
    scales: list[Tensor]  # I_out from its smallest size to full size
    structure: Structure
    mapped_context: Tensor | None = None  # in the teacher's feature space


@MODELS.register_module()
class CTRNetGenerator(nn.Module):
    """Both sizes of CTRNet, from registered parts.

    Args:
        structure_generator: None for no low-level guidance.
        context_encoder: None for no high-level guidance.
        encoder_decoder: None to train the structure generator alone; its output is the result.
        lgcm: One block, which is built `blocks` times.
        blend_gain: The soft mask is multiplied by this, up to 1, for blending. The paper's is 1.
            More lets a network that finds strokes remove those that poke out of a polygon.
        hard_mask: Use the hard mask wherever the paper uses the soft one.
        flatten: Divide a page by its paper's colour, and multiply the result by it, so that the
            layers between need not learn about light and tint.
        blots: With `flatten`, take the paper under dense strokes from around them.
    """

    def __init__(
        self,
        structure_generator: dict | None,
        context_encoder: dict | None = None,
        encoder_decoder: dict | None = None,
        lgcm: dict | None = None,
        blocks: int = 0,
        blend_gain: float = 1.0,
        hard_mask: bool = False,
        flatten: bool = False,
        blots: bool = False,
    ) -> None:
        super().__init__()
        self.structure_generator = structure_generator and MODELS.build(structure_generator)
        self.context_encoder = context_encoder and MODELS.build(context_encoder)
        self.encoder_decoder = encoder_decoder and MODELS.build(encoder_decoder)
        self.blocks = nn.ModuleList(MODELS.build(lgcm) for _ in range(blocks))
        self.blend_gain, self.hard_mask = blend_gain, hard_mask
        self.flatten, self.blots = flatten, blots

    def blend_weight(self, mask: Tensor, soft_mask: Tensor) -> Tensor:
        return mask if self.hard_mask else (soft_mask * self.blend_gain).clamp(max=1)

    def forward(
        self, image: Tensor, mask: Tensor, soft_mask: Tensor, structure: Tensor | None = None
    ) -> Restoration:
        """Remove the text under a mask.

        Args:
            image: (N, 3, H, W) RGB in [0, 1]. Sides are a multiple of 32, or of 16 for `lite`.
            mask, soft_mask: (N, 1, H, W), 1 on text.
            structure: The image's RTV. `lite` needs none.
        """
        soft_mask = mask if self.hard_mask else soft_mask
        seen = image
        if self.flatten:
            paper = paper_colour(cells := paper_cells(image))
            seen = image / paper - FLAT_SHIFT
        features = self.context_encoder(seen, mask) if self.context_encoder else []
        context = features[-1] if features else None
        prior = Structure(torch.zeros_like(image))
        if self.structure_generator:
            prior = self.structure_generator(
                seen if structure is None else structure, soft_mask, features
            )
        scales = [prior.image]
        if self.encoder_decoder:
            *skips, x = self.encoder_decoder.encode(seen, prior, soft_mask)
            for block in self.blocks:
                x = block(x, context)
            scales = self.encoder_decoder.decode([*skips, x], prior)
        if self.flatten:
            flat = scales[-1] + FLAT_SHIFT
            page = flat * paper
            if self.blots and prior.gate is not None:  # and no fill is lighter than that paper
                mended = flat.clamp(max=1) * paper_colour(without_blots(cells, prior.gate))
                page = page + prior.gate * (mended - page)
            scales = [page]
        composite = image + self.blend_weight(mask, soft_mask) * (scales[-1] - image)
        to_teacher = getattr(self.context_encoder, "to_teacher", None)
        return Restoration(scales[-1], composite, scales, prior, to_teacher and to_teacher(context))
