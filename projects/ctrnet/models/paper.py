"""A page's paper, by which `document` divides the page."""

from torch import Tensor
from torch.nn import functional as F

from ctrnet.models.layers import halved
from ctrnet.models.structure import push_pull

DARKEST = 0.15


def _closed(cells: Tensor) -> Tensor:
    return -F.max_pool2d(-F.max_pool2d(cells, 5, 1, 2), 5, 1, 2)


def paper_cells(page: Tensor) -> Tensor:
    """A page at 1/4 size, with its dark lines, up to about 20 px wide, closed over.

    Shadows keep their edges.
    """
    return _closed(F.max_pool2d(halved(page), 2))


def paper_colour(cells: Tensor) -> Tensor:
    return F.interpolate(cells, scale_factor=4.0, mode="bilinear").clamp(min=DARKEST)


def without_blots(cells: Tensor, gate: Tensor) -> Tensor:
    """`paper_cells`, less the ink that was too dense to close over, as where a word is struck out.

    Args:
        gate: (N, 1, H, W), 1 on strokes. Sides are a multiple of 16.
    """
    solid = -_closed(-(1.6 * halved(halved(gate))).clamp(max=1))  # despite small gaps
    known = 1 - F.max_pool2d(solid, 3, 1, 1)
    return push_pull(cells, known, levels=2, far=cells.mean((2, 3), keepdim=True))
