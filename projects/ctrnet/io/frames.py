"""One picture in memory, in its own mode and depth, the way up that it is displayed."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from PIL import Image

from ctrnet.errors import CTRNetError
from ctrnet.io.metadata import Metadata

MODES = ("1", "L", "LA", "RGB", "RGBA", "CMYK")


def to_8_bits(pixels: np.ndarray) -> np.ndarray:
    return (
        pixels
        if pixels.dtype == np.uint8
        else cv2.convertScaleAbs(pixels, alpha=1 / 257).reshape(pixels.shape)
    )


@dataclass
class Frame:
    pixels: np.ndarray  # (H, W, C) uint8 or uint16; 0 or 255 in mode "1"
    mode: str  # one of MODES
    metadata: Metadata = field(default_factory=Metadata)

    @classmethod
    def from_bgr(cls, array: np.ndarray) -> Frame:
        """From a grey, BGR or BGRA array, as OpenCV gives them."""
        shaped = array.size and array.ndim in (2, 3) and np.atleast_3d(array).shape[2] in (1, 3, 4)
        if not shaped or array.dtype not in (np.uint8, np.uint16):
            raise CTRNetError(
                f"expected grey, BGR or BGRA in uint8 or uint16, not {array.dtype} {array.shape}"
            )
        pixels = _swap_red_and_blue(np.atleast_3d(array))
        return cls(pixels, {1: "L", 3: "RGB", 4: "RGBA"}[pixels.shape[2]])

    def to_bgr(self) -> np.ndarray:
        """As a grey, BGR or BGRA array."""
        if self.pixels.shape[2] == 1:
            return self.pixels[..., 0]
        if self.mode == "LA":
            return self.pixels[..., [0, 0, 0, 1]]
        return _swap_red_and_blue(self.rgb() if self.mode == "CMYK" else self.pixels)

    @property
    def alpha(self) -> np.ndarray | None:
        return self.pixels[..., -1] if self.mode.endswith("A") else None

    def to_pillow(self) -> Image.Image:
        """In 8 bits."""
        pixels = np.ascontiguousarray(to_8_bits(self.pixels))
        stored = self.mode.replace("1", "L")
        image = Image.frombytes(stored, pixels.shape[1::-1], pixels.data)
        return image.convert("1", dither=Image.Dither.NONE) if self.mode == "1" else image

    def rgb(self) -> np.ndarray:
        """(H, W, 3) uint8, without regard to alpha."""
        return (
            to_8_bits(self.pixels)
            if self.mode == "RGB"
            else np.asarray(self.to_pillow().convert("RGB"))
        )

    def shown_on(self, grey: int) -> np.ndarray:
        """(H, W, 3) uint8, as it looks on a plain page."""
        if self.alpha is None:
            return self.rgb()
        image = self.to_pillow().convert("RGBA")
        page = Image.new("RGB", image.size, (grey,) * 3)
        page.paste(image, mask=image)
        return np.asarray(page)

    def with_pixels(self, pixels: np.ndarray) -> Frame:
        return replace(self, pixels=pixels)


def _swap_red_and_blue(pixels: np.ndarray) -> np.ndarray:
    code = {3: cv2.COLOR_BGR2RGB, 4: cv2.COLOR_BGRA2RGBA}.get(pixels.shape[2])
    return pixels if code is None else cv2.cvtColor(pixels, code)
