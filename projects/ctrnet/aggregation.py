"""PAN's pixel aggregation: grow text kernels into text instances."""

import cv2
import numpy as np


def grow_kernels(
    text: np.ndarray, kernels: np.ndarray, embeddings: np.ndarray, max_distance: float
) -> np.ndarray:
    """Give each text pixel to the kernel that reaches it first and resembles it.

    Args:
        text: (H, W) bool.
        kernels: (H, W) int, 0 outside the kernels.
        embeddings: (H, W, C) similarity vectors. With C = 0 all pixels are alike.
        max_distance: A pixel joins only a kernel whose mean vector is this close.

    Returns:
        (H, W) instance labels.
    """
    labels = np.pad(kernels.astype(np.int32), 1)
    free = np.pad(text.astype(bool) & (kernels == 0), 1)
    touching = cv2.dilate(free.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    front = np.flatnonzero(touching & (labels > 0))
    flat, unclaimed, stride = labels.ravel(), free.ravel(), labels.shape[1]

    vectors = np.pad(embeddings, ((1, 1), (1, 1), (0, 0))).reshape(
        len(flat), -1 if embeddings.size else 0
    )
    means = np.zeros((flat.max() + 1, vectors.shape[1]))
    for channel, values in enumerate(vectors.T):
        means[:, channel] = np.bincount(flat, values) / np.bincount(flat).clip(1)

    while front.size:
        reached = []
        for step in (-stride, stride, -1, 1):
            source = front[unclaimed[front + step]]
            if means.size:
                gap = np.linalg.norm(vectors[source + step] - means[flat[source]], axis=1)
                source = source[gap < max_distance]
            target = source + step
            flat[target], unclaimed[target] = flat[source], False
            reached.append(target)
        front = np.concatenate(reached)
    return labels[1:-1, 1:-1]


def pixel_group(
    score: np.ndarray,
    mask: np.ndarray,
    embedding: np.ndarray,
    kernel_label: np.ndarray,
    kernel_contour: np.ndarray,
    kernel_region_num: int,
    distance_threshold: float,
) -> list[list[float]]:
    """`mmcv.ops.pixel_group` without compiled code: [mean score, area, x, y, ...] per label."""
    labels = grow_kernels(mask, kernel_label, embedding, distance_threshold)
    ys, xs = np.nonzero(labels)
    order = np.argsort(labels[ys, xs], kind="stable")
    ends = np.bincount(labels[ys, xs], minlength=kernel_region_num).cumsum()[:-1]
    return [
        [float(score[y, x].sum() / max(len(x), 1)), len(x), *np.stack([x, y], 1).ravel().tolist()]
        for y, x in zip(np.split(ys[order], ends), np.split(xs[order], ends), strict=True)
    ]
