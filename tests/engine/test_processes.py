"""Training in real processes: two at once, and one that is killed."""

import json
import os
import socket
import subprocess
import sys

import torch

from ctrnet.engine import stages
from ctrnet.io.weights import read_pickled
from support import ROOT, tiny

PROBES = """
import os, signal, torch
from mmengine.hooks import Hook
from mmengine.registry import HOOKS

@HOOKS.register_module()
class Probe(Hook):
    def before_train_iter(self, runner, batch_idx, data_batch):
        torch.save(data_batch["inputs"], f"{runner.work_dir}/batch{runner.rank}.pt")
        if str(runner.iter) == os.environ.get("KILL_AT"):
            os.kill(os.getpid(), signal.SIGKILL)

    def after_train(self, runner):
        model = getattr(runner.model, "module", runner.model)
        torch.save(dict(model.named_parameters()), f"{runner.work_dir}/rank{runner.rank}.pt")
"""


def probed(cfg, folder):
    (folder / "probes.py").write_text(PROBES)
    cfg.custom_hooks.append({"type": "Probe"})
    cfg.dump(folder / "config.py")
    with (folder / "config.py").open("a") as file:
        file.write("custom_imports = dict(imports=['ctrnet', 'probes'])\n")
    return folder / "config.py"


def run(folder, *command, **env):
    env = {
        **os.environ,
        "PYTHONPATH": str(folder),
        "PYTHON": sys.executable,
        "CUDA_VISIBLE_DEVICES": "",
        **env,
    }
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)


def same(a, b):
    return a.keys() == b.keys() and all(torch.equal(a[key], b[key]) for key in a)


def test_two_processes_agree_and_count_each_image_once(registered, pairs, tmp_path):
    cfg = tiny("ctrnet_enstext.py", pairs, work := tmp_path / "work", steps=3)
    cfg.val_dataloader.dataset.split = "test"  # five images, so that one rank has a spare
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    result = run(
        tmp_path,
        ROOT / "tools/dist_train.sh",
        probed(cfg.copy(), tmp_path),
        "2",
        PORT=str(port),
        GLOO_SOCKET_IFNAME=socket.if_indextoname(1),
    )
    assert result.returncode == 0, result.stderr[-3000:]
    for folder in (work / "pan", work / "structure", work):
        assert same(*(torch.load(folder / f"rank{rank}.pt") for rank in (0, 1)))
    assert not same(*(torch.load(work / f"batch{rank}.pt") for rank in (0, 1)))

    together = json.loads((work / "best.json").read_text())
    alone = stages.test(
        tiny("ctrnet_enstext.py", pairs, tmp_path / "alone"), str(work / "best.pth")
    )
    assert (
        together["images"] == 5 and abs(together["given/com/psnr"] - alone["given/com/psnr"]) < 1e-3
    )


def test_a_killed_run_resumes_to_the_same_weights(pairs, tmp_path):
    cfg = tiny("ctrnet_enstext.py", pairs, "unused", steps=7)
    cfg.stages = {}
    cfg.param_scheduler.milestones = [2]
    train = sys.executable, ROOT / "tools/train.py", probed(cfg, tmp_path), "--work-dir"
    assert run(tmp_path, *train, tmp_path / "whole").returncode == 0
    assert run(tmp_path, *train, tmp_path / "cut", KILL_AT="5").returncode == -9
    assert run(tmp_path, *train, tmp_path / "cut", "--resume").returncode == 0
    assert same(
        *(read_pickled(tmp_path / name / "iter_7.pth")["state_dict"] for name in ("whole", "cut"))
    )


def test_the_slurm_script_hands_srun_the_job(tmp_path):
    (tmp_path / "srun").write_text('#!/bin/sh\nprintf "%s\\n" "$@"')
    (tmp_path / "srun").chmod(0o755)
    script = ROOT / "tools/slurm_train.sh", "gpus", "my job", "c.py", "a b", "--amp"
    words = run(tmp_path, *script, PATH=f"{tmp_path}:{os.environ['PATH']}").stdout.splitlines()
    assert words[:2] == ["--partition=gpus", "--job-name=my job"]
    assert words[-5:] == ["c.py", "--work-dir=a b", "--launcher", "slurm", "--amp"]
