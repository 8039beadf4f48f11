"""The paper's CTRNet on SCUT-EnsText."""

_base_ = [
    "_base_/models/ctrnet.py",
    "_base_/datasets/enstext.py",
    "_base_/schedules/joint.py",
    "_base_/schedules/stages.py",
    "_base_/runtime.py",
]
