"""The paper's CTRNet on SCUT-Syn."""

_base_ = "ctrnet_enstext.py"

data_root = "data/SCUT-Syn"
train_dataloader = dict(dataset=dict(type="SCUTSyn"))
val_dataloader = dict(dataset=dict(type="SCUTSyn"))
test_dataloader = dict(dataset=dict(type="SCUTSyn"))
train_cfg = dict(max_epochs=100)
param_scheduler = dict(milestones=[50], end=100)
