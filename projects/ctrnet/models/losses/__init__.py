"""Losses. Each is called as `loss(restoration, batch)`, and returns its weighted value.

A batch holds (N, C, H, W) tensors in [0, 1]: image, label, mask and soft_mask; structure and
label_structure when the data set gives RTV; strokes when it knows them.
"""

from ctrnet.models.losses import adversarial, features, pixels

__all__ = ["adversarial", "features", "pixels"]
