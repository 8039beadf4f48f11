"""Make our parts known to mmagic's and mmocr's registries."""

import importlib
from types import ModuleType

from wrapt import register_post_import_hook

# The packages that fill each registry.
LOCATIONS = {
    "mmagic.registry": {
        "MODELS": "ctrnet.models",
        "DATASETS": "ctrnet.datasets",
        "METRICS": "ctrnet.evaluation",
        **dict.fromkeys(
            ("DATA_SAMPLERS", "HOOKS", "LOOPS", "OPTIMIZERS", "OPTIM_WRAPPERS", "RUNNERS"),
            "ctrnet.engine",
        ),
    },
    "mmocr.registry": {"MODELS": "ctrnet.models.perception"},
}


def install() -> None:
    """Have each registry import our parts at its next look-up, as it does its own."""
    for name in LOCATIONS:
        register_post_import_hook(_add_locations, name)


def _add_locations(module: ModuleType) -> None:
    for name, package in LOCATIONS[module.__name__].items():
        registry = getattr(module, name)
        registry._locations = [*registry._locations, package]
        registry._imported = False


def register_all_modules(init_default_scope: bool = True) -> None:
    """Register every part now, and add the 'ctrnet' model to `MMagicInferencer`.

    Args:
        init_default_scope: Also make 'mmagic' the default registry scope.
    """
    importlib.import_module("mmagic.utils").register_all_modules(init_default_scope)
    for package in dict.fromkeys(LOCATIONS["mmagic.registry"].values()):
        importlib.import_module(package)
    importlib.import_module("ctrnet.apis.mmagic_task").register_task()
