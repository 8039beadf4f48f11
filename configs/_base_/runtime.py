custom_imports = dict(imports=["ctrnet"])
default_scope = "mmagic"
runner_type = "CTRNetRunner"
randomness = dict(seed=0)
env_cfg = dict(
    cudnn_benchmark=True, mp_cfg=dict(opencv_num_threads=0), dist_cfg=dict(backend="nccl")
)
default_hooks = dict(
    timer=dict(type="mmengine.IterTimerHook"),
    logger=dict(type="LoggerHook", interval=100, log_metric_by_epoch=False),
    checkpoint=dict(type="AtomicCheckpointHook", interval=500),
)
custom_hooks = [
    dict(type="StopOnNaNHook"),
    dict(type="SamplePicturesHook"),
    dict(type="SteadyBatchNormHook"),
]
log_processor = dict(type="mmengine.LogProcessor", by_epoch=False, window_size=100)
visualizer = dict(
    type="mmengine.Visualizer",
    vis_backends=[
        dict(type="mmengine.LocalVisBackend"),
        dict(type="mmengine.TensorboardVisBackend"),
    ],
)
