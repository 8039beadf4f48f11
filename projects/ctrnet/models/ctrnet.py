"""CTRNet as an mmengine model: its parts, its training step and its test step."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from mmagic.registry import MODELS
from mmengine.model import BaseModel
from mmengine.optim import OptimWrapper, OptimWrapperDict
from torch import Tensor, nn

from ctrnet.erasing.detection import PANDetector
from ctrnet.erasing.pipeline import Pipeline, pipeline_of
from ctrnet.erasing.selection import Selection
from ctrnet.erasing.windows import Settings
from ctrnet.io.frames import Frame
from ctrnet.io.weights import DEFAULT_DETECTOR
from ctrnet.models.generator import Restoration
from ctrnet.models.graphs import DetectorGraph, EraserGraph
from ctrnet.models.loading import load_model, load_part
from ctrnet.models.losses.adversarial import discriminator_loss


@MODELS.register_module()
class CTRNet(BaseModel):
    """Remove text from images.

    Args:
        generator: See `CTRNetGenerator`.
        erasing: What the generator wants to see; see `erasing.windows.Settings`.
        losses: Losses by name. None switches one off.
        discriminator: For the adversarial loss. It needs an optimiser of the same name.
        perception: The frozen PANet's weights, by name or file. They load at first use.
        structure_weights: A checkpoint whose structure generator training starts from.
        test_cfg: `polygons` lists "given" and "detected"; `outputs` lists "com" and "out".
    """

    def __init__(
        self,
        generator: dict,
        erasing: dict | None = None,
        losses: dict[str, dict | None] | None = None,
        discriminator: dict | None = None,
        perception: str = DEFAULT_DETECTOR,
        structure_weights: str | None = None,
        test_cfg: dict[str, Sequence[str]] | None = None,
    ) -> None:
        super().__init__()
        self.generator = MODELS.build(generator)
        self.discriminator: Any = discriminator and MODELS.build(discriminator)
        self.losses: Any = nn.ModuleDict(
            {name: MODELS.build(loss) for name, loss in (losses or {}).items() if loss}
        )
        self._players = {"generator": self.generator, "discriminator": self.discriminator}
        self.settings = Settings(**(erasing or {}))
        self.test_cfg = {"polygons": ["given"], "outputs": ["com"], **(test_cfg or {})}
        self._perception_weights, self._structure_weights = perception, structure_weights
        self._frozen: dict[torch.device, nn.Module] = {}  # not a sub-module, so in no checkpoint

    def distribute(self, wrap: Callable[[nn.Module], nn.Module]) -> None:
        """Train through DDP wrappers, one for each network since they step apart.

        They stay outside the module tree, so checkpoints have the same keys however they are made.
        """
        self._players = {name: wrap(part) for name, part in self._players.items() if part}

    def init_weights(self) -> None:
        if self._structure_weights:
            load_part(self, "generator.structure_generator", self._structure_weights)

    @property
    def perception(self) -> nn.Module:
        """The text-perception head: mmocr's PANet, frozen."""
        device = next(self.parameters()).device
        if device not in self._frozen:
            self._frozen[device] = load_model(self._perception_weights, device).requires_grad_(
                False
            )
        return self._frozen[device]

    def forward(self, inputs: Any, data_samples: Any = None, mode: str = "tensor") -> Any:
        """Run the model.

        Args:
            inputs: For "tensor" and "loss", (N, H, W, C) uint8 tensors by name, as the data sets
                give them. For "predict", a list of examples with an RGB `image` and its `polygons`.

        Returns:
            A `Restoration`, a dict of losses, or a dict of RGB results for each image.
        """
        if mode == "predict":
            return [self._predict(sample) for sample in inputs]
        output, batch = self._generate(inputs)
        return self._losses(output, batch) if mode == "loss" else output

    def _generate(self, inputs: dict[str, Tensor]) -> tuple[Restoration, dict[str, Tensor]]:
        batch = {name: value.permute(0, 3, 1, 2) / 255 for name, value in inputs.items()}
        if self.settings.whole_page:
            batch["mask"] = batch["soft_mask"] = torch.ones_like(batch["image"][:, :1])
        if self.generator.hard_mask:
            batch["soft_mask"] = batch["mask"]  # for the losses too
        arguments = batch["image"], batch["mask"], batch["soft_mask"], batch.get("structure")
        return self._players["generator"](*arguments), batch

    def _losses(self, output: Restoration, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        if "adversarial" in self.losses:
            batch = {**batch, "fake_logits": self.discriminator.requires_grad_(False)(output.image)}
            self.discriminator.requires_grad_(True)
        return {f"loss_{name}": loss(output, batch) for name, loss in self.losses.items()}

    def train_step(
        self, data: dict, optim_wrapper: OptimWrapper | OptimWrapperDict
    ) -> dict[str, Tensor]:
        """Update the generator, then the discriminator."""
        several = isinstance(optim_wrapper, OptimWrapperDict)
        optimiser = optim_wrapper["generator"] if several else optim_wrapper
        with optimiser.optim_context(self._players["generator"]):
            output, batch = self._generate(self.data_preprocessor(data, True)["inputs"])
            total, log = self.parse_losses(self._losses(output, batch))
        optimiser.update_params(total)
        if "adversarial" in self.losses:
            optimiser, critic = optim_wrapper["discriminator"], self._players["discriminator"]
            with optimiser.optim_context(critic):
                both = torch.cat([batch[self.losses["adversarial"].real], output.image.detach()])
                log["loss_discriminator"] = discriminator_loss(*critic(both).chunk(2))
            optimiser.update_params(log["loss_discriminator"])
        return log

    def test_step(self, data: list) -> list[dict[str, np.ndarray]]:
        return self(data, mode="predict")

    val_step = test_step

    def pipeline(self) -> Pipeline:
        """The erasing pipeline on this model's own modules."""
        return pipeline_of(
            EraserGraph(self.generator).run,
            self.settings,
            lambda: PANDetector(lambda **arrays: DetectorGraph(self.perception).run(**arrays)),
        )

    def _predict(self, sample: Any) -> dict[str, np.ndarray]:
        pipeline, image, results = self.pipeline(), sample.image, {}
        for source in self.test_cfg["polygons"]:
            if source == "given" and sample.polygons is None:
                continue
            erased = pipeline(
                Frame(image, "RGB"), Selection(sample.polygons if source == "given" else None)
            )
            if "com" in self.test_cfg["outputs"]:
                results[f"{source}/com"] = erased.frame.pixels
            if "out" in self.test_cfg["outputs"]:
                graph = EraserGraph(self.generator, blend=False)
                out = graph.run(**pipeline.eraser.inputs(image, erased.polygons))[0][0]
                results[f"{source}/out"] = np.rint(
                    255 * out.transpose(1, 2, 0)[: len(image), : image.shape[1]]
                ).astype(np.uint8)
        return results
