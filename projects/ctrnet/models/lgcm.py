"""Local-global content modelling: a wide view of the features, plus ResSPADE's local one."""

import math

import torch
from mmagic.registry import MODELS
from torch import Tensor, nn

from ctrnet.models.layers import Residual, conv, conv_relu, lateral, sn_conv, sn_deconv


def position_code(x: Tensor) -> Tensor:
    """DETR's normalised sine code for an (N, C, H, W) grid, as (H·W, C): rows, then columns."""
    half = x.shape[1] // 2
    index = torch.arange(half, device=x.device)
    wavelength = 10000 ** (2 * (index // 2) / half)
    codes = []
    for size in x.shape[2:]:
        position = (torch.arange(size, device=x.device) + 1) / (size + 1e-6) * 2 * math.pi
        codes.append(torch.sin(position[:, None] / wavelength + index % 2 * math.pi / 2))
    return torch.cat(torch.broadcast_tensors(codes[0][:, None], codes[1][None]), 2).flatten(0, 1)


class GlobalLayer(nn.Module):
    """A post-norm transformer layer over a grid, with positions added to queries and keys."""

    def __init__(self, channels: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.self_attn = nn.MultiheadAttention(channels, heads, dropout, batch_first=True)
        self.linear1 = nn.Linear(channels, 2 * channels)
        self.linear2 = nn.Linear(2 * channels, channels)
        self.norm1, self.norm2 = nn.LayerNorm(channels), nn.LayerNorm(channels)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        tokens = x.flatten(2).transpose(1, 2)
        placed = tokens + position_code(x).to(x.dtype)
        attended = self.self_attn(placed, placed, tokens, need_weights=False)[0]
        tokens = self.norm1(tokens + self.dropout(attended))
        fed = self.linear2(self.dropout(self.linear1(tokens).relu()))
        return self.norm2(tokens + self.dropout(fed)).transpose(1, 2).reshape(x.shape)


@MODELS.register_module()
class LGCM(nn.Module):
    """The paper's block: down twice, a transformer layer, up twice, plus ResSPADE.

    Without `res_spade` (no high-level guidance) the block's input is added instead.
    """

    def __init__(
        self, channels: int, res_spade: dict | None, heads: int = 8, dropout: float = 0.1
    ) -> None:
        super().__init__()
        self.down1, self.res1 = sn_conv(channels, channels, 4, 2), Residual(channels, channels)
        self.down2, self.res2 = sn_conv(channels, channels, 4, 2), Residual(channels, channels)
        self.transformer = GlobalLayer(channels, heads, dropout)
        self.lateral = lateral(channels)
        self.up1, self.up2 = (sn_deconv(2 * channels, channels, 4) for _ in range(2))
        self.res_spade = res_spade and MODELS.build(res_spade, default_args={"channels": channels})

    def forward(self, x: Tensor, context: Tensor | None) -> Tensor:
        """(N, C, H, W) and the context to (N, C, H, W)."""
        skip1 = self.down1(x)
        skip2 = self.down2(self.res1(skip1))
        y = self.transformer(self.res2(skip2))
        y = self.up1(torch.cat([y, self.lateral(skip2)], 1))
        y = self.up2(torch.cat([y, self.lateral(skip1)], 1))
        return y + (self.res_spade(x, context) if self.res_spade else x)


@MODELS.register_module()
class LiteLGCM(nn.Module):
    """LGCM with convolutions at half size for the wide view.

    Unlike attention, they reach equally far in a window of any size.
    """

    def __init__(self, channels: int, res_spade: dict | None, wide_channels: int) -> None:
        super().__init__()
        self.wide = nn.Sequential(
            conv_relu(channels, wide_channels, stride=2, norm=True),
            Residual(wide_channels, wide_channels, reflect=False),
            conv(wide_channels, channels, 1),
            nn.Upsample(scale_factor=2),
        )
        self.res_spade = res_spade and MODELS.build(res_spade, default_args={"channels": channels})

    def forward(self, x: Tensor, context: Tensor | None) -> Tensor:
        x = x + self.wide(x)
        return self.res_spade(x, context) if self.res_spade else x
