from collections import Counter

import torch

from ctrnet.engine.echo import echoed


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
