"""Data echoing, for a device that learns faster than its processor can make samples."""

from collections.abc import Iterator
from typing import Any

import torch
from mmengine.device import get_device
from torch.utils._pytree import tree_flatten, tree_unflatten

from ctrnet.models.reporting import sample_losses

LEAST_ODDS = 1e-9


def echoed(
    batches: Iterator[Any], times: int, memory: int, seed: int, focus: float = 0
) -> Iterator[Any]:
    """Each batch of tensors, made `times` as large with samples of the last `memory` batches.

    So each sample is learnt from about `times` times, among different neighbours. The batches are
    kept on the training device.

    Args:
        focus: A sample's odds of being repeated are its last loss to this power. Above 0, it needs
            a loss that calls `report_sample_losses`.
    """
    device, pools = get_device(), None
    chance = torch.Generator(device).manual_seed(seed)
    for step, batch in enumerate(batches):
        fresh, layout = tree_flatten(batch)
        size = len(fresh[0])
        if pools is None:
            pools = [t.new_empty(memory * size, *t.shape[1:], device=device) for t in fresh]
            odds = torch.zeros(memory * size, device=device)
        places = torch.arange(size, device=device) + step % memory * size
        for pool, tensor in zip(pools, fresh, strict=True):
            pool[places] = tensor.to(device, non_blocking=True)
        odds[places] = LEAST_ODDS  # not rated yet
        drawn = torch.cat([places, odds.multinomial((times - 1) * size, True, generator=chance)])
        yield tree_unflatten([pool[drawn] for pool in pools], layout)
        if focus:
            odds[drawn] = sample_losses() ** focus + LEAST_ODDS
