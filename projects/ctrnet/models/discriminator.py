"""The patch discriminator of the adversarial loss."""

from mmagic.registry import MODELS
from torch import nn
from torch.nn.utils import spectral_norm


@MODELS.register_module()
class CTRNetDiscriminator(nn.Sequential):
    """(N, 3, H, W) to a logit per patch, (N, 1, H/8 - 2, W/8 - 2)."""

    def __init__(self, channels: int = 64) -> None:
        widths = [3, channels, 2 * channels, 4 * channels, 8 * channels, 1]
        layers: list[nn.Module] = []
        for i, stride in enumerate((2, 2, 2, 1, 1)):
            layer = nn.Conv2d(widths[i], widths[i + 1], 4, stride, padding=1, bias=False)
            layers += [spectral_norm(layer), nn.LeakyReLU(0.2, inplace=True)]
        super().__init__(*layers[:-1])
