"""Reading the checkpoint that CTRNet's authors released."""

import re
from pathlib import Path

from mmagic.registry import MODELS
from mmengine.config import Config
from torch import Tensor

import ctrnet.configs
from ctrnet.errors import CTRNetError
from ctrnet.io.weights import read_pickled, read_weights, write_weights
from ctrnet.models.loading import fill

# Their key patterns and our names, applied in order.
_STRUCTURE = {
    r"conv1\.conv2d": "down.0.0.0", r"conva\.conv2d": "down.0.1.0", r"convb\.conv2d": "down.1.0.0",
    "res1": "down.1.1", "res2": "down.2.0", "res3": "down.2.1", "res4": "down.3.0",
    "res5": "down.3.1", "res6": "down.4.0", "res7": "down.4.1", "res8": "bottom.0",
    r"conv2\.conv2d": "bottom.1.0", r"deconv1\.conv2d": "bottom.2.0",
    **{rf"deconv{i + 2}\.conv2d": f"up.{i}.0" for i in range(4)},
    **{f"lateral_connection{i + 1}": f"laterals.{i}" for i in range(4)},
}  # fmt: skip
_CONTEXT = {
    r"encoder_conv1_sm": "stem.0", **{f"encoder_conv{i + 1}_sm": f"stem.{i}" for i in (1, 2, 3)},
    "encoder_sm_out": "entry", "rdbs": "dense", "gff": "fuse", "feature_recon": "refine",
    "feature_mapping": "to_teacher",
}  # fmt: skip
_ENCODER_DECODER = {
    "ec1": "down1", "res1": "stage1.0", "encoder_conv1": "stage1.1",
    "ec2": "down2", "res2": "stage2.0", "encoder_conv2": "stage2.1",
    "dc1_conv": "narrow", "lc6": "lateral1", "dc1": "up1.0", "dc2_conv": "up1.1",
    "lc7": "lateral2", "dc2": "up2",
    "prejection_head1": "heads.0", "prejection_head2": "heads.1", r"dc3\.1": "heads.2",
}  # fmt: skip
_LGCM = {
    "ec1": "down1", "ec2": "down2", "res1": "res1", "res2": "res2", "TE": "transformer",
    "lc1": "lateral", "dc1": "up1", "dc2": "up2",
    r"spade\.conv_block\.0": "res_spade.spades.0", r"spade\.conv_block\.3": "res_spade.convs.0",
    r"spade\.conv_block\.4": "res_spade.spades.1", r"spade\.conv_block\.7": "res_spade.convs.1",
}  # fmt: skip
_LAYERS = {
    r"conv_block\.1": "conv1", r"conv_block\.4": "conv2", "conv3": "shortcut", "conv2d": "0",
    "batch_norm2d": "norm", "con1": "0", "con2": "1", "con3": "2", "lff": "fuse",
    r"mlp_shared\.0": "shared", "mlp_gamma": "gamma", "mlp_beta": "beta",
    r"(layers\.\d)\.conv": r"\1",
}  # fmt: skip
_PARTS = (
    ("coarse_gen", "structure_generator", _STRUCTURE),
    ("texture_generator", "context_encoder", _CONTEXT),
    ("texture_generator", "encoder_decoder", _ENCODER_DECODER),
    (r"texture_generator\.middle\.(\d+)", r"blocks.\1", _LGCM),
)
_UNUSED = re.compile(r"generator\.texture_generator\.middle\.\d+\.lc2\.")


def our_key(key: str) -> str | None:
    for theirs, ours, names in _PARTS:
        for pattern, name in names.items():
            if match := re.match(rf"generator\.{theirs}\.{pattern}(?=\.)", key):
                rest = key[match.end() :]
                for layer, renamed in _LAYERS.items():
                    rest = re.sub(rf"\.{layer}\.", f".{renamed}.", rest)
                return match.expand(f"generator.{ours}.{name}") + rest
    return None


def _rename(path: Path, checkpoint: object) -> tuple[dict[str, Tensor], dict[str, str]]:
    """The generator's tensors under our names, and their name for each of ours.

    The discriminator, VGG, the teacher, loss buffers and the unused `lc2` layers are left out.
    """
    if isinstance(checkpoint, dict) and isinstance(checkpoint.get("state_dict"), dict):
        checkpoint = checkpoint["state_dict"]
    state, names = {}, {}
    for stored, value in checkpoint.items() if isinstance(checkpoint, dict) else ():
        key = re.sub(r"(^|(?<=\.))module\.", "", str(stored))
        if key.startswith("generator.") and isinstance(value, Tensor) and not _UNUSED.match(key):
            ours = our_key(key) or key
            state[ours], names[ours] = value, stored
    if not state:
        raise CTRNetError(f"{path}: not the authors' checkpoint: no key starts with 'generator.'")
    return state, names


def convert(source: Path, target: Path, half: bool = False) -> None:
    """Write the authors' checkpoint, or one of our own, as a weights file."""
    checkpoint = read_pickled(source)
    if isinstance(checkpoint, dict) and "ctrnet" in checkpoint.get("meta", {}):
        write_weights(target, *read_weights(source), half)
        return
    state, names = _rename(source, checkpoint)
    config = Config.fromfile(
        Path(ctrnet.configs.__file__).parent / "_base_/models/ctrnet.py"
    ).model.to_dict()
    config["generator"]["context_encoder"]["teacher_channels"] = 152  # TResNet-L's
    model = MODELS.build({"_scope_": "mmagic", "type": "CTRNet", "generator": config["generator"]})
    fill(model, state, source, names)
    write_weights(target, config, model.state_dict(), half)
