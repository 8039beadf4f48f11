from collections import Counter

import torch

from ctrnet.engine.echo import echoed
from ctrnet.models.reporting import report_sample_losses


def test_samples_stay_whole_recent_and_are_used_about_as_often_as_asked():
    batches = (
        {"inputs": {"image": ids[:, None].repeat(1, 3)}, "label": -ids}
        for ids in torch.arange(800).split(4)
    )
    uses = Counter()
    for step, batch in enumerate(echoed(batches, times=5, memory=10, seed=0)):
        ids = batch["inputs"]["image"][:, 2]
        assert len(ids) == 20 and torch.equal(batch["label"], -ids)
        assert 4 * (step - 9) <= ids.min() and ids.max() < 4 * (step + 1)
        uses.update(ids.tolist())
    assert len(uses) > 760


def test_a_focus_repeats_what_went_worst_and_still_shows_every_sample():
    uses = Counter()
    for ids in echoed(iter(torch.arange(800).split(4)), times=3, memory=50, seed=0, focus=1):
        report_sample_losses(torch.where(ids % 10 == 0, 9.0, 1.0).view(-1, 1, 1, 1))
        uses.update(ids.tolist())
    assert len(uses) == 800
    hard_repeats = sum(uses[i] - 1 for i in range(0, 800, 10))
    assert 0.45 < hard_repeats / 1600 < 0.6
