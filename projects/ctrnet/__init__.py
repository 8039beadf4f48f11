"""Remove text from images and restore what was behind it.

Importing the package is cheap: PyTorch and OpenMMLab load when a name below is first used.
"""

import importlib
from typing import Any

from ctrnet import compat, plugin
from ctrnet.errors import CTRNetError
from ctrnet.plugin import register_all_modules

_LAZY = {"TextRemovalInferencer": "ctrnet.apis.inferencer", "load_model": "ctrnet.models.loading"}

__all__ = ["CTRNetError", "register_all_modules", *_LAZY]  # noqa: PLE0604


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'ctrnet' has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)


compat.install()
plugin.install()
