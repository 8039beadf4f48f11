"""ResSPADE: how the context guides the features."""

from typing import Any

from mmagic.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import spectral_norm

from ctrnet.models.layers import conv


class SPADE(nn.Module):
    """Scale and shift each feature by amounts that the context predicts for its place."""

    def __init__(
        self, channels: int, context_channels: int, hidden: int, kernel: int, norm: bool
    ) -> None:
        super().__init__()
        # Instance norm, in the form that keeps channels-last tensors as they are.
        self.norm = nn.GroupNorm(channels, channels, affine=False) if norm else nn.Identity()
        self.bound = nn.Identity() if norm else nn.Tanh()  # without a norm, scales would compound
        self.shared = conv(context_channels, hidden, kernel)
        self.gamma = conv(hidden, channels, kernel)
        self.beta = conv(hidden, channels, kernel)

    def forward(self, x: Tensor, context: Tensor) -> Tensor:
        hidden = self.shared(context).relu_()
        return self.norm(x) * (1 + self.bound(self.gamma(hidden))) + self.beta(hidden)


@MODELS.register_module()
class ResSPADE(nn.Module):
    """x + two rounds of SPADE, ReLU and a convolution.

    Args:
        hidden: The width of SPADE's own layer.
        kernel: Of SPADE's convolutions.
        context_stride: How many times smaller the context is than x.
        norm: Use the paper's instance and spectral norms and reflection padding. Instance norm
            makes every pixel depend on the whole window, so `lite` goes without.
    """

    def __init__(
        self,
        channels: int,
        context_channels: int,
        hidden: int = 128,
        kernel: int = 3,
        context_stride: int = 2,
        norm: bool = True,
    ) -> None:
        super().__init__()
        self.context_stride = float(context_stride)
        self.spades: Any = nn.ModuleList()
        self.convs = nn.ModuleList()
        for _ in range(2):
            self.spades.append(SPADE(channels, context_channels, hidden, kernel, norm))
            layer = nn.Conv2d(
                channels,
                channels,
                3,
                padding=1,
                bias=False,
                padding_mode="reflect" if norm else "zeros",
            )
            self.convs.append(spectral_norm(layer) if norm else layer)

    def fold_upsampling(self) -> None:
        """For inference: the same result, with SPADE's first layer at the context's own size.

        Doubling pixels and then convolving by 3x3 is one transposed 4x4 convolution.
        """
        if self.context_stride != 2 or self.spades[0].shared.kernel_size != (3, 3):
            return
        for spade in self.spades:
            flipped = F.pad(spade.shared.weight.detach().flip(2, 3).transpose(0, 1), (1, 1, 1, 1))
            layer = nn.ConvTranspose2d(len(flipped), flipped.shape[1], 4, 2, 1)
            layer.weight = nn.Parameter(4 * F.avg_pool2d(flipped, 2, 1))
            layer.bias, spade.shared = spade.shared.bias, layer
        self.context_stride = 1.0

    def forward(self, x: Tensor, context: Tensor) -> Tensor:
        """(N, C, H, W) and the context to (N, C, H, W)."""
        if self.context_stride > 1:
            context = F.interpolate(context, scale_factor=self.context_stride)
        y = x
        for spade, layer in zip(self.spades, self.convs, strict=True):
            y = layer(spade(y, context).relu_())
        return x + y
