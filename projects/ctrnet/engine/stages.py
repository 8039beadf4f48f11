"""Running a config: the stages that it still needs, then the config itself.

A config's `stages` maps a name to what that stage overrides in the config, in the way that a
child config would, and to the `checkpoint` that makes running it unnecessary.
"""

import copy
from pathlib import Path

from mmagic.registry import RUNNERS
from mmengine.config import Config
from mmengine.dist import barrier
from mmengine.runner import Runner, find_latest_checkpoint

from ctrnet.errors import CTRNetError

MODEL_ARGUMENTS = {
    "pan": "perception",
    "structure": "structure_weights",
}  # take each stage's result


def stage_config(cfg: Config, name: str) -> Config:
    stage = copy.deepcopy(cfg)
    overrides = stage.pop("stages")[name].to_dict()
    overrides.pop("checkpoint", None)
    stage.merge_from_dict(
        {**overrides, "work_dir": str(Path(cfg.work_dir, name)), "load_from": None}
    )
    return stage


def _latest(work_dir: str) -> str | None:
    return find_latest_checkpoint(work_dir) if Path(work_dir, "last_checkpoint").exists() else None


def build_runner(cfg: Config, amp: bool = False) -> Runner:
    cfg = copy.deepcopy(cfg)
    cfg.pop("stages", None)
    for name in ("train_dataloader", "val_dataloader", "test_dataloader"):
        if cfg.get("data_root") and cfg.get(name):
            cfg[name].dataset.setdefault("data_root", cfg.data_root)
    if amp:
        wrappers = (
            [cfg.optim_wrapper] if "optimizer" in cfg.optim_wrapper else cfg.optim_wrapper.values()
        )
        for wrapper in wrappers:
            if isinstance(wrapper, dict):
                wrapper["type"] = "BFloat16OptimWrapper"
    return RUNNERS.build(cfg)


def _run(cfg: Config, amp: bool) -> str:
    """Train, from the work folder's last checkpoint if `cfg.resume`. Return the final one."""
    latest = _latest(cfg.work_dir)
    if cfg.get("resume") is True:
        cfg.resume, cfg.load_from = bool(latest), latest or cfg.get("load_from")
    elif cfg.get("resume"):
        cfg.resume, cfg.load_from = True, cfg.resume
    elif latest:
        raise CTRNetError(
            f"{cfg.work_dir} holds an earlier run; add --resume, or choose another --work-dir"
        )
    build_runner(cfg, amp).train()
    barrier()
    return str(_latest(cfg.work_dir))


def train(cfg: Config, amp: bool = False, only: str | None = None) -> str:
    """Run the missing stages and then the config, or else one stage `only`.

    `cfg.resume` is True for the last checkpoint, or a checkpoint's path. Stages always resume.
    """
    stages = {name: stage for name, stage in cfg.get("stages", {}).items() if stage}
    if only and only not in stages:
        raise CTRNetError(f"no stage {only!r}; this config has: {', '.join(stages) or 'none'}")
    for name in [only] if only else stages:
        if not (checkpoint := stages[name].get("checkpoint")):
            stage = stage_config(cfg, name)
            stage.resume, stage.experiment_name = True, name
            checkpoint = _run(stage, amp)
        cfg.model[MODEL_ARGUMENTS[name]] = checkpoint
    return checkpoint if only else _run(cfg, amp)


def test(cfg: Config, checkpoint: str) -> dict[str, float]:
    """Score a checkpoint. Text is detected by the PAN that was trained with it, if there is one."""
    pan = cfg.get("stages", {}).get("pan") or {}
    if weights := pan.get("checkpoint") or _latest(str(Path(checkpoint).with_name("pan"))):
        cfg.model.perception = weights
    cfg.load_from, cfg.resume = checkpoint, False
    return build_runner(cfg).test()
