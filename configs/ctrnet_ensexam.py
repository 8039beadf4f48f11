"""The paper's CTRNet on SCUT-EnsExam, in crops, since its pages are large."""

_base_ = "ctrnet_enstext.py"

data_root = "data/SCUT-EnsExam"
model = dict(test_cfg=dict(outputs=["com"]))  # I_out would take a whole page in one pass
train_dataloader = dict(dataset=dict(type="SCUTEnsExam", text_height=(32, 96)))
val_dataloader = dict(dataset=dict(type="SCUTEnsExam"))
test_dataloader = dict(dataset=dict(type="SCUTEnsExam"))
