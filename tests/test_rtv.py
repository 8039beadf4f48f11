import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.linalg import spsolve

from ctrnet.rtv import rtv
from support import sign


def direct_rtv(image):
    """The method from its equations, with difference operators and a direct solve."""
    height, width, _ = image.shape

    def forward(n):
        return sparse.diags([np.r_[-np.ones(n - 1), 0], np.ones(n - 1)], [0, 1])

    operators = (
        sparse.kron(sparse.eye(height), forward(width)),
        sparse.kron(forward(height), sparse.eye(width)),
    )
    smooth = original = image.reshape(-1, 3)
    for sigma, radius in ((3, 7), (1.5, 4), (0.75, 2), (0.5, 1)):
        blurred = ndimage.gaussian_filter(
            smooth.reshape(image.shape), sigma, mode="constant", radius=radius, axes=(0, 1)
        )
        total = np.hypot(*(d @ smooth for d in operators)).mean(1).clip(0.02)
        system = sparse.eye(height * width)
        for d in operators:
            windowed = np.abs(d @ blurred.reshape(-1, 3)).mean(1).clip(1e-3)
            system = system + 0.005 * d.T @ sparse.diags(1 / (total * windowed)) @ d
        smooth = spsolve(system.tocsc(), original)
    return smooth.reshape(image.shape)


def test_matches_a_direct_sparse_solve():
    image = np.asarray(sign().picture)[10:80, 20:130] / 255
    image = (image + np.random.default_rng(0).normal(0, 0.03, image.shape)).clip(0, 1)
    error = 255 * np.abs(rtv(image) - direct_rtv(image))
    assert error.mean() < 0.05 and error.max() < 1


def test_removes_texture_and_keeps_edges():
    edge = np.repeat([0.2, 0.8], 32)[None, :, None] * np.ones((64, 1, 3))
    texture = np.indices((64, 64)).sum(0)[..., None] % 2 * 0.1 - 0.05
    assert np.abs(rtv(edge + texture) - edge)[8:-8, 8:-8].mean() < 0.01
