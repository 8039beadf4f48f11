"""Fixes that let OpenMMLab's 2023 releases run on current libraries.

Each fix waits until its target is imported, and does nothing where the installed versions work.
"""

import importlib.util
import pkgutil
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any

from wrapt import register_post_import_hook

DIFFUSION_MODULES = (
    "mmagic.apis.inferencers.controlnet_animation_inferencer",
    "mmagic.models.archs.attention_injection",
    "mmagic.models.editors.animatediff",
    "mmagic.models.editors.controlnet",
    "mmagic.models.editors.disco_diffusion",
    "mmagic.models.editors.dreambooth",
    "mmagic.models.editors.fastcomposer",
    "mmagic.models.editors.stable_diffusion",
    "mmagic.models.editors.stable_diffusion_xl",
    "mmagic.models.editors.textual_inversion",
    "mmagic.models.editors.vico",
)


class Placeholder(ModuleType):
    """Stands in for a module that cannot load. Its names import, and explain when called."""

    def __init__(self, name: str, needs: str) -> None:
        super().__init__(name)
        self.__spec__ = ModuleSpec(name, None)
        self._needs = needs

    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)

        def refuse(*args: Any, **kwargs: Any) -> None:
            raise ImportError(f"{self.__name__}.{name} needs {self._needs}")

        return type(name, (), {"__init__": refuse})


def _missing(name: str) -> bool:
    return name not in sys.modules and importlib.util.find_spec(name) is None


def _diffusers_fits() -> bool:
    """Whether diffusers still has the modules that mmagic imports; 0.29 removed them."""
    from importlib.metadata import version

    from packaging.version import Version

    return not _missing("diffusers") and Version(version("diffusers")) < Version("0.29")


def _restore_numpy_aliases(_: ModuleType) -> None:
    import numpy as np

    sctypes = {
        "int": [np.int8, np.int16, np.int32, np.int64],
        "uint": [np.uint8, np.uint16, np.uint32, np.uint64],
        "float": [np.float16, np.float32, np.float64],
    }
    for name, value in {"bool8": np.bool_, "int0": np.intp, "sctypes": sctypes}.items():
        if not hasattr(np, name):
            setattr(np, name, value)


def _restore_find_loader(_: ModuleType) -> None:
    """Python 3.14 removed it, and mmengine and mmcv look for compiled operators with it."""
    vars(pkgutil).setdefault(
        "find_loader", lambda name: getattr(importlib.util.find_spec(name), "loader", None)
    )


def _stand_in_for_native_ops(_: ModuleType) -> None:
    if _missing("mmcv._ext"):
        sys.modules["mmcv._ext"] = Placeholder("mmcv._ext", "the compiled mmcv, not mmcv-lite")


def _replace_pixel_group(postprocessor: Any) -> None:
    if isinstance(sys.modules.get("mmcv._ext"), Placeholder):
        from ctrnet.aggregation import pixel_group

        postprocessor.pixel_group = pixel_group


def _stand_in_for_mmagic_extras(_: ModuleType) -> None:
    needs = {} if _diffusers_fits() else dict.fromkeys(DIFFUSION_MODULES, "diffusers<0.29")
    if _missing("albumentations"):
        needs["mmagic.datasets.transforms.albu_function"] = "albumentations"
    for name, requirement in needs.items():
        sys.modules.setdefault(name, Placeholder(name, requirement))


def _skip_diffusers_scan(utils: Any) -> None:
    """mmagic wraps every class of diffusers at import, which takes seconds. Show it none."""
    if not _diffusers_fits():
        try_import, nothing = utils.try_import, ModuleType("nothing")
        empty = SimpleNamespace(models=nothing, pipelines=nothing, schedulers=nothing)
        utils.try_import = lambda name: empty if name == "diffusers" else try_import(name)


def _find_packages_without_pkg_resources(config: Any) -> None:
    def installed_path(package: str) -> str:
        return importlib.import_module(package).__path__[0]

    if _missing("pkg_resources"):
        config.is_installed = lambda package: not _missing(package)
        config.get_installed_path = installed_path


def _allow_training_logs_in_checkpoints(_: ModuleType) -> None:
    """Let `torch.load(weights_only=True)` read the log history in mmengine's checkpoints.

    A history pickles its statistics as `getattr(HistoryBuffer, name)`. The real `getattr` would
    let a file reach arbitrary code, so a stand-in answers for those names alone.
    """
    import numpy as np
    import torch
    from mmengine.logging import HistoryBuffer

    def statistic(owner: type, name: str) -> Any:
        if owner is not HistoryBuffer or name not in ("min", "max", "mean", "current"):
            raise ValueError(f"a checkpoint may not look up {name!r}")
        return getattr(owner, name)

    builders = [np.empty(0).__reduce__()[0], np.float64().__reduce__()[0]]
    numbers = [type(np.dtype(code)) for code in ("f4", "f8", "i4", "i8")]
    allowed: list[Any] = [HistoryBuffer, np.ndarray, np.dtype, *builders, *numbers]
    allowed += [(f, f"numpy.core.multiarray.{f.__name__}") for f in builders]  # type: ignore[union-attr]
    torch.serialization.add_safe_globals([*allowed, (statistic, "builtins.getattr")])


FIXES: tuple[tuple[str, Callable[[Any], None]], ...] = (
    ("mmengine", _restore_numpy_aliases),
    ("mmengine", _restore_find_loader),
    ("mmengine.config.config", _find_packages_without_pkg_resources),
    ("mmengine.runner.checkpoint", _allow_training_logs_in_checkpoints),
    ("mmcv", _stand_in_for_native_ops),
    ("mmocr.models.textdet.postprocessors.pan_postprocessor", _replace_pixel_group),
    ("mmagic", _stand_in_for_mmagic_extras),
    ("mmagic.utils", _skip_diffusers_scan),
)


def install() -> None:
    """Apply each fix when its module is imported, or now if it already is."""
    for module, fix in FIXES:
        register_post_import_hook(fix, module)
