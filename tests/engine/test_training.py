import json
from pathlib import Path

import pytest
import torch
from mmengine import Config

import ctrnet
from ctrnet.engine import optim, stages
from ctrnet.io.weights import SHIPPED, read_pickled, read_weights
from support import ROOT, pixels, tiny, tool

pytestmark = pytest.mark.usefixtures("registered")
ABLATIONS = sorted(f"ablations/{path.name}" for path in (ROOT / "configs/ablations").glob("*.py"))


def joint_only(pairs, work_dir, config="ctrnet_enstext.py", steps=2):
    cfg = tiny(config, pairs, work_dir, steps)
    cfg.stages = {}
    return cfg


def test_one_command_runs_every_stage_and_the_results_work(
    pairs, tmp_path, monkeypatch, cli, photo
):
    cfg = tiny("ctrnet_enstext.py", pairs, work := tmp_path / "work")
    cfg.optim_wrapper.generator.optimizer.lr = 1e-6
    cfg.dump(config := tmp_path / "tiny.py")
    tool("train.py", monkeypatch, config)
    structure, joint = (
        read_pickled(work / folder / "iter_2.pth")["state_dict"] for folder in ("structure", ".")
    )
    key = "generator.structure_generator.laterals.0.0.weight"
    assert 0 < (joint[key] - structure[key]).abs().max() < 1e-4
    assert {name.split(".")[0] for name in joint} == {"generator", "discriminator"}
    assert json.loads((work / "best.json").read_text())["images"] == 1

    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    tags = EventAccumulator(str(next(work.glob("*/vis_data")))).Reload().Tags()
    assert "sample_0" in tags["images"] and {
        "loss_style",
        "loss_discriminator",
        "given/com/psnr",
    } <= set(tags["scalars"])

    options = (
        "--cfg-options",
        "model.test_cfg.polygons=[given,detected]",
        "model.test_cfg.outputs=[com,out]",
    )
    tool(
        "test.py",
        monkeypatch,
        config,
        work / "best.pth",
        "--out",
        tmp_path / "figures.json",
        *options,
    )
    figures = json.loads((tmp_path / "figures.json").read_text())
    assert figures["images"] == 5 and figures["given/com/psnr"] > figures["given/out/psnr"]
    assert {"detected/com/mssim", "detected/out/age"} <= figures.keys()

    for checkpoint in ("best.pth", "structure/iter_2.pth"):
        assert cli("erase", photo, "--overwrite", "--model", work / checkpoint)[0] == 0
        assert (pixels(photo.with_name("photo.erased.png")) != pixels(photo)).any()
    assert cli("erase", photo, "--overwrite", "--detector", work / "pan/iter_2.pth")[0] == 0
    with pytest.raises(SystemExit, match="--resume"):
        tool("train.py", monkeypatch, config)


def test_given_checkpoints_replace_their_stages(pairs, tmp_path, monkeypatch):
    monkeypatch.setattr(optim, "has_fast_bfloat16", lambda: True)  # so that `amp` acts anywhere
    structure = stages.train(tiny("ctrnet_enstext.py", pairs, tmp_path / "one"), only="structure")
    cfg = tiny("ctrnet_enstext.py", pairs, tmp_path / "two")
    cfg.stages.pan.checkpoint, cfg.stages.structure.checkpoint = "pan_lite", structure
    assert Path(stages.train(cfg, amp=True)).exists()
    assert not (tmp_path / "two/pan").exists() and not (tmp_path / "two/structure").exists()


@pytest.mark.parametrize("config", ["ctrnet_syn.py", "ctrnet_ensexam.py", *ABLATIONS])
def test_every_variant_builds_and_steps(pairs, tmp_path, config):
    cfg = joint_only(pairs, tmp_path, config)
    assert cfg.pretty_text != joint_only(pairs, tmp_path).pretty_text
    runner = stages.build_runner(cfg)
    model, before = runner.model, [p.clone() for p in runner.model.generator.parameters()]
    log = model.train_step(
        next(iter(runner.train_dataloader)), runner.build_optim_wrapper(cfg.optim_wrapper)
    )
    assert log.keys() == {
        "loss",
        "loss_discriminator",
        *(f"loss_{k}" for k, v in cfg.model.losses.items() if v),
    }
    assert all(value.isfinite() for value in log.values())
    moved = [
        not torch.equal(a, b) for a, b in zip(before, model.generator.parameters(), strict=True)
    ]
    assert sum(moved) > 0.9 * len(moved)


def test_a_nan_loss_stops_the_run_before_a_checkpoint(pairs, tmp_path):
    cfg = joint_only(pairs, tmp_path, steps=1)
    cfg.model.losses.structure.weight = float("nan")
    with pytest.raises(ctrnet.CTRNetError, match=r"step 1: .*loss_structure.*NaN"):
        stages.train(cfg)
    assert not list(tmp_path.glob("*.pth"))


def test_a_full_disk_leaves_the_last_checkpoint(pairs, tmp_path, monkeypatch):
    from mmengine.runner import runner

    real = runner.save_checkpoint

    def fill_up(checkpoint, path, **options):
        if checkpoint["meta"]["iter"] > 2:
            Path(path).write_bytes(b"half")
            raise OSError(28, "No space left on device")
        real(checkpoint, path, **options)

    monkeypatch.setattr(runner, "save_checkpoint", fill_up)
    cfg = joint_only(pairs, tmp_path, steps=4)
    cfg.default_hooks.checkpoint.keep = 1
    with pytest.raises(OSError, match="No space"):
        stages.train(cfg)
    assert [p.name for p in tmp_path.iterdir() if p.suffix in (".pth", ".partial")] == [
        "iter_2.pth"
    ]
    assert ctrnet.load_model((tmp_path / "last_checkpoint").read_text()).cfg["type"] == "CTRNet"


def test_fine_tuning_starts_from_lite_and_erases(pairs, tmp_path, monkeypatch, cli, photo):
    options = (
        f"data_root={pairs / 'train'}",
        "train_cfg.max_iters=2",
        "train_dataloader.batch_size=2",
        "train_dataloader.num_workers=0",
    )
    tool(
        "train.py",
        monkeypatch,
        ROOT / "configs/lite_finetune.py",
        "--work-dir",
        tmp_path / "w",
        "--cfg-options",
        *options,
    )
    shipped, tuned = (read_weights(path)[1] for path in (SHIPPED["lite"], tmp_path / "w/best.pth"))
    key = "generator.encoder_decoder.stem.0.weight"
    assert 0 < (tuned[key] - shipped[key]).abs().max() < 0.01
    assert cli("convert", tmp_path / "w/best.pth", tmp_path / "mine.safetensors")[0] == 0
    assert torch.equal(read_weights(tmp_path / "mine.safetensors")[1][key], tuned[key])
    assert cli("erase", photo, "--model", tmp_path / "w/best.pth")[0] == 0


def on_exam_papers(pairs, work_dir):
    cfg = Config.fromfile(ROOT / "configs/document_ensexam.py")
    loader = {"batch_size": 2, "num_workers": 0, "dataset": {"size": (64, 64)}}
    cfg.merge_from_dict({"data_root": str(pairs), "work_dir": str(work_dir)})
    cfg.merge_from_dict({"train_dataloader": loader, "train_cfg.max_iters": 2})
    return cfg


def test_weights_of_another_shape_train_and_test_with_their_own_generator(
    pairs, tmp_path, monkeypatch
):
    on_exam_papers(pairs, tmp_path / "w").dump(config := tmp_path / "exam.py")
    saved = ROOT / "tests/io/format1/document.safetensors"
    with pytest.raises(SystemExit, match="do not fit"):
        tool("test.py", monkeypatch, config, saved)
    with pytest.raises(SystemExit, match="not an eraser's"):
        tool("test.py", monkeypatch, config, saved, "--generator-of", "pan_lite")
    own = config, "--generator-of", saved
    tool("train.py", monkeypatch, *own, "--cfg-options", f"load_from={saved}")
    tool("train.py", monkeypatch, *own, "--resume", "--cfg-options", "train_cfg.max_iters=3")
    tool("test.py", monkeypatch, *own, tmp_path / "w/iter_3.pth", "--out", tmp_path / "out.json")
    assert "ink_left" in json.loads((tmp_path / "out.json").read_text())


def test_the_document_model_fine_tunes_on_exam_papers(pairs, tmp_path):
    cfg = on_exam_papers(pairs, tmp_path)
    shipped, tuned = read_weights(SHIPPED["document"])[1], read_weights(Path(stages.train(cfg)))[1]
    key = "generator.encoder_decoder.stem.0.weight"
    assert 0 < (tuned[key] - shipped[key]).abs().max() < 0.01
    figures = stages.test(cfg, str(tmp_path / "best.pth"))
    assert {"ink_left", "detected/com/psnr"} <= set(figures)


@pytest.mark.parametrize("recipe", [*SHIPPED, "tuning/pan_lite", "tuning/document"])
def test_shipped_weights_continue_training_from_their_config(
    materials, clipart, icon_fonts, pairs, tmp_path, recipe
):
    cfg, name = Config.fromfile(ROOT / f"configs/{recipe}.py"), Path(recipe).name
    pages = {"hand_fonts": materials["fonts"], "strokes": None, "ink": [], "drawings": clipart}
    data = {
        "lite": {**materials, "print_fonts": materials["fonts"]},
        "document": {**materials, **pages, "rare_fonts": materials["fonts"], "digits": None},
        "pan_lite": {
            "photos": [str(pairs / "train/all_images")],
            "synthesiser": materials,
            "print_fonts": materials["fonts"],
            "drawings": clipart,
            "icons": icon_fonts,
        },
    }[name]
    cfg.merge_from_dict(
        {
            "train_dataloader": {"batch_size": 1, "num_workers": 0, "dataset": data},
            "train_cfg.max_iters": 1,
            "load_from": name,
            "work_dir": str(tmp_path),
        }
    )
    cfg.val_dataloader = cfg.val_evaluator = cfg.val_cfg = None
    if "backbone" in cfg.model:
        cfg.model.backbone.pretrained = False
    (config, trained), (shipped_config, shipped) = (
        read_weights(Path(stages.train(cfg))),
        read_weights(SHIPPED[name]),
    )
    assert config.get("generator") == shipped_config.get("generator") and config.get(
        "erasing"
    ) == shipped_config.get("erasing")
    assert 0 < max((trained[k] - v).abs().max() for k, v in shipped.items() if v.ndim == 4) < 0.01


def test_frozen_norms_and_parameters_stay_while_the_rest_learns(materials, tmp_path):
    cfg = Config.fromfile(ROOT / "configs/lite.py")
    data = {**materials, "print_fonts": materials["fonts"]}
    cfg.merge_from_dict(
        {
            "train_dataloader": {"batch_size": 2, "num_workers": 0, "dataset": data},
            "train_cfg": {"max_iters": 3, "echo": 2, "focus": 1},
            "custom_hooks": [{"type": "FreezeHook", "parameters": "context_encoder"}],
            "load_from": "lite",
            "work_dir": str(tmp_path),
        }
    )
    cfg.val_dataloader = cfg.val_evaluator = cfg.val_cfg = None
    shipped, tuned = read_weights(SHIPPED["lite"])[1], read_weights(Path(stages.train(cfg)))[1]
    moved = [name for name, value in shipped.items() if (tuned[name] != value).any()]
    assert moved and not [name for name in moved if "running" in name or "context_encoder" in name]


def test_a_run_is_not_resumed_into_another_network(pairs, tmp_path):
    stages.train(joint_only(pairs, tmp_path))
    deeper = joint_only(pairs, tmp_path, steps=4)
    deeper.resume, deeper.model.generator.context_encoder.dense_blocks = True, 2
    with pytest.raises(ctrnet.CTRNetError, match=r"do not fit: context_encoder\.dense\.1"):
        stages.train(deeper)
