"""Data echoing, for a GPU that learns faster than its processor can make samples."""

from collections.abc import Iterator
from typing import Any

import torch
from mmengine.device import get_device
from torch.utils._pytree import tree_flatten, tree_unflatten


def echoed(batches: Iterator[Any], times: int, memory: int, seed: int) -> Iterator[Any]:
    """For each batch of tensors, one `times` as large, drawn from the last `memory` batches.

    So each sample is learnt from about `times` times, among different neighbours. The batches are
    kept on the training device.
    """
    device, pools = get_device(), None
    chance = torch.Generator(device).manual_seed(seed)
    for step, batch in enumerate(batches):
        fresh, layout = tree_flatten(batch)
        size = len(fresh[0])
        pools = pools or [t.new_empty(memory * size, *t.shape[1:], device=device) for t in fresh]
        start, held = step % memory * size, min(step + 1, memory) * size
        for pool, tensor in zip(pools, fresh, strict=True):
            pool[start : start + size].copy_(tensor, non_blocking=True)
        drawn = torch.randint(held, (times * size,), generator=chance, device=device)
        yield tree_unflatten([pool[drawn] for pool in pools], layout)
