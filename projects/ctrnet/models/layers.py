"""Small layers that several parts share."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import spectral_norm


def conv(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1, reflect: bool = False
) -> nn.Conv2d:
    """A convolution that keeps the size, or halves it at stride 2."""
    padding_mode: Any = "reflect" if reflect else "zeros"
    return nn.Conv2d(
        in_channels, out_channels, kernel, stride, (kernel - 1) // 2, padding_mode=padding_mode
    )


def conv_relu(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1, norm: bool = False
) -> nn.Sequential:
    """With `norm`, a batch norm, which export folds away, stands before the ReLU."""
    layer = conv(in_channels, out_channels, kernel, stride)
    nn.init.kaiming_normal_(layer.weight, a=0.5)
    return nn.Sequential(
        layer, nn.BatchNorm2d(out_channels) if norm else nn.Identity(), nn.ReLU(inplace=True)
    )


def sn_conv(in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    """A spectral-normalised convolution and LeakyReLU."""
    layer = conv(in_channels, out_channels, kernel, stride)
    return nn.Sequential(spectral_norm(layer), nn.LeakyReLU(0.2, inplace=True))


def sn_deconv(in_channels: int, out_channels: int, kernel: int) -> nn.Sequential:
    """The same, transposed, which doubles the size."""
    layer = nn.ConvTranspose2d(in_channels, out_channels, kernel, 2, 1, output_padding=kernel % 2)
    return nn.Sequential(spectral_norm(layer), nn.LeakyReLU(0.2, inplace=True))


def _in_own_precision(layer: nn.Conv2d, x: Tensor) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        output = nn.Conv2d.forward(layer, x.to(layer.weight.dtype))
    return (
        output.to(torch.get_autocast_dtype("cpu")) if torch.is_autocast_enabled("cpu") else output
    )


def exempt_from_autocast(layer: nn.Conv2d) -> None:
    """On a CPU, pad and convolve in the precision of the layer's weights."""
    layer.forward = partial(_in_own_precision, layer)  # type: ignore[method-assign]


def lateral(channels: int) -> nn.Sequential:
    """The bottleneck that a skip connection passes through."""
    half = channels // 2
    return nn.Sequential(sn_conv(channels, half), sn_conv(half, half), sn_conv(half, channels))


class Residual(nn.Module):
    """x + conv(ReLU(conv(x))). With `norm` it starts as the identity, so deep stacks train."""

    def __init__(
        self, channels: int, hidden: int, reflect: bool = True, norm: bool = False
    ) -> None:
        super().__init__()
        self.conv1 = conv(channels, hidden, reflect=reflect)
        self.norm = nn.BatchNorm2d(hidden) if norm else nn.Identity()
        self.conv2 = conv(hidden, channels, reflect=reflect)
        if norm:
            nn.init.zeros_(self.conv2.weight)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.conv2(self.norm(self.conv1(x)).relu_())


def residuals(channels: int, count: int) -> list[Residual]:
    return [Residual(channels, channels, reflect=False, norm=True) for _ in range(count)]


class UpMerge(nn.Module):
    """One step up a U-Net: narrow, double the size, add the skip, convolve."""

    def __init__(self, in_channels: int, out_channels: int, norm: bool = False) -> None:
        super().__init__()
        self.narrow = conv(in_channels, out_channels, 1)
        self.merge = conv_relu(out_channels, out_channels, norm=norm)

    def forward(self, x: Tensor, skip: Tensor) -> Tensor:
        return self.merge(skip + F.interpolate(self.narrow(x), scale_factor=2.0))


def halved(picture: Tensor) -> Tensor:
    """The mean of each 2x2 pixels. ONNX Runtime resizes five times as fast as it pools."""
    return F.interpolate(picture, scale_factor=0.5, mode="bilinear")


def pixel_head(in_channels: int, out_channels: int) -> nn.Sequential:
    """Full-size maps from half-size features, starting at zero."""
    layer = conv(in_channels, 4 * out_channels)
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return nn.Sequential(layer, nn.PixelShuffle(2))
