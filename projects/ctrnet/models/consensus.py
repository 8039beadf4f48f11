"""What the rest of a page says about a doubtful stroke.

The stroke finder sees a few words around each pixel. But a page has few pens and few inks of print,
so a stroke in the shade of those that are plainly handwritten is likely handwritten too.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from ctrnet.models.layers import halved

STEPS = 16  # of darkness, and of each of two axes of hue
SPREAD = 0.7  # in steps; how far a shade vouches for its neighbours
SURE_PEN, SURE_PRINT = 2.0, -4.0  # stroke logits
FAINTEST = 0.1  # lighter cells are paper, and have no vote
LIMITS = -2.5, 4.0  # much print must not outvote a lone answer in the same black


def _shades(darkness: Tensor, deepest: Tensor) -> Tensor:
    """(N, H · W) numbers of shades. The rim of a stroke has the darkness of its middle."""
    hue = 0.4 * (darkness[:, ::2] - darkness[:, 1:2]) / (deepest.clamp(min=0) + 0.02) + 0.5
    axes = torch.cat([F.max_pool2d(deepest, 3, 1, 1), hue], 1)
    first, second, third = (axes * STEPS).floor().clamp(0, STEPS - 1).flatten(2).unbind(1)
    return ((first * STEPS + second) * STEPS + third).long()


def _smoothed(counts: Tensor) -> Tensor:
    steps = torch.arange(STEPS, device=counts.device)
    kernel = (-0.5 * ((steps[:, None] - steps) / SPREAD) ** 2).exp()
    cube = counts.unflatten(2, (STEPS,) * 3)
    for _ in range(3):
        cube = (cube @ (kernel / kernel[STEPS // 2].sum())).permute(0, 1, 4, 2, 3)
    return cube.flatten(2)


def pen_odds(page: Tensor, logits: Tensor) -> Tensor:
    """For each pixel, the log of how much more of its shade is surely pen than surely print.

    Args:
        page: (N, 3, H, W), flattened to 0.5 on paper and -0.5 on black. Sides are a multiple of 4.
        logits: (N, 1, H, W), of the strokes.
    """
    darkness, logits = 0.5 - halved(page), halved(logits)
    deepest = darkness.amax(1, keepdim=True)
    shades = _shades(darkness, deepest)
    votes = torch.cat([logits > SURE_PEN, logits < SURE_PRINT], 1) & (deepest > FAINTEST)
    counts = darkness.new_zeros(len(shades), 2, STEPS**3).scatter_add(
        2, shades[:, None].expand(-1, 2, -1), votes.flatten(2).float()
    )
    with torch.autocast(page.device.type, enabled=False):  # a page's counts overflow float16
        pen, printed = (_smoothed(counts) + 0.25).unbind(1)
    odds = (pen / printed).log().clamp(*LIMITS).gather(1, shades).view_as(logits)
    return F.interpolate(halved(odds), scale_factor=4.0, mode="bilinear")  # no speckle
