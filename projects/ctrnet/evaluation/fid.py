"""Fréchet Inception distance, on the standard features as mmagic provides them."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from mmagic.evaluation.functional import fid_inception
from mmengine.device import get_device
from scipy import linalg

from ctrnet.errors import blaming
from ctrnet.io.weights import read_pickled


def inception_features(weights: str | None = None) -> Callable[[np.ndarray], np.ndarray]:
    """A function from an RGB uint8 image to its 2048 features.

    Args:
        weights: pytorch-fid's pt_inception-2015-12-05 file. None downloads it.
    """
    # mmagic's class has no argument for a file, so it is handed one in place of its download.
    source = (
        patch.object(fid_inception, "load_url", return_value=read_pickled(Path(weights)))
        if weights
        else nullcontext()
    )
    with (
        blaming(weights or fid_inception.FID_WEIGHTS_URL, "cannot load the Inception weights"),
        source,
    ):
        network = fid_inception.InceptionV3().eval().to(get_device())

    @torch.no_grad()
    def features(image: np.ndarray) -> np.ndarray:
        batch = torch.tensor(image, device=get_device()).permute(2, 0, 1)[None] / 255
        return network(batch)[0].flatten().cpu().numpy()

    return features


def frechet_distance(a: np.ndarray, b: np.ndarray) -> float:
    """Between Gaussians fitted to two (N, D) samples.

    With covariances AᵀA and BᵀB, the trace of their product's square root is the nuclear norm
    of ABᵀ. That stays exact with fewer images than features, where a matrix root does not.
    """
    root_a, root_b = (
        linalg.qr((x - x.mean(0)) / max(len(x) - 1, 1) ** 0.5, mode="r")[0][: x.shape[1]]
        for x in (a.astype(float), b.astype(float))
    )
    shared = linalg.svdvals(root_a @ root_b.T).sum()
    spread = np.square(root_a).sum() + np.square(root_b).sum() - 2 * shared
    return float(np.square(a.mean(0) - b.mean(0)).sum() + spread)
