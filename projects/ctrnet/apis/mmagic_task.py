"""`MMagicInferencer("ctrnet")`.

mmagic picks an inferencer by a fixed list of tasks, and its inpainting task blanks the input, so
text removal is added as a task of its own.
"""

from typing import Any

from mmagic.apis import MMagicInferencer, mmagic_inferencer
from mmagic.apis.inferencers import Inferencers

from ctrnet.apis.inferencer import TextRemovalInferencer
from ctrnet.io.weights import DEFAULT_MODEL

TASK = "Text Removal"


class TextRemovalTask:
    """`TextRemovalInferencer` behind mmagic's argument names."""

    def __init__(self, weights: str, device: Any, detector: Any = None, fast: bool = False) -> None:
        self.inferencer = TextRemovalInferencer(
            weights, detector=detector or None, device=device, fast=fast
        )

    def __call__(
        self,
        img: Any,
        result_out_dir: Any = "",
        video: None = None,
        label: None = None,
        trimap: None = None,
        **kwargs: Any,
    ) -> list[dict]:
        return self.inferencer(img, out_dir=result_out_dir, **kwargs)["predictions"]

    def get_extra_parameters(self) -> list[str]:
        return ["detector", "fast"]


class InferencersWithTextRemoval(Inferencers):
    def __init__(self, task: str | None = None, **kwargs: Any) -> None:
        if task == TASK:
            self.task = task
            self.inferencer = TextRemovalTask(
                kwargs["ckpt"], kwargs.get("device"), **kwargs.get("extra_parameters", {})
            )
        else:
            super().__init__(task, **kwargs)


def register_task() -> None:
    MMagicInferencer.init_inference_supported_models_cfg()
    if "ctrnet" not in MMagicInferencer.inference_supported_models:
        MMagicInferencer.inference_supported_models.append("ctrnet")
    setting = {"Name": DEFAULT_MODEL, "Config": "configs/lite.py", "Weights": DEFAULT_MODEL}
    MMagicInferencer.inference_supported_models_cfg["ctrnet"] = {
        "task": TASK,
        "settings": [setting],
    }
    mmagic_inferencer.Inferencers = InferencersWithTextRemoval
