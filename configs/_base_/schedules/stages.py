"""The stages before the joint one. Each inherits the whole config and overrides these entries."""

stages = dict(
    # mmocr's PANet with its own losses and schedule.
    pan=dict(
        checkpoint=None,
        model=dict(
            _delete_=True,
            _scope_="mmocr",
            type="PANet",
            data_preprocessor=dict(
                type="TextDetDataPreprocessor",
                mean=[123.675, 116.28, 103.53],
                std=[58.395, 57.12, 57.375],
            ),
            backbone=dict(
                type="TimmPyramid",
                name="resnet18.a1_in1k",
                layers=["layer1", "layer2", "layer3", "layer4"],
            ),
            neck=dict(type="FPEM_FFM", in_channels=[64, 128, 256, 512], conv_out=128),
            det_head=dict(
                type="PANHead",
                in_channels=[128] * 4,
                hidden_dim=128,
                out_channel=6,
                module_loss=dict(type="PANModuleLoss"),
            ),
        ),
        train_dataloader=dict(
            batch_size=8,
            collate_fn=dict(type="pseudo_collate"),
            dataset=dict(detection=True, text_height=(10, 100)),
        ),
        optim_wrapper=dict(
            _delete_=True, type="OptimWrapper", optimizer=dict(type="Adam", lr=1e-3)
        ),
        param_scheduler=dict(
            _delete_=True, type="PolyLR", power=0.9, end=200, convert_to_iter_based=True
        ),
        train_cfg=dict(max_epochs=200),
        val_dataloader=None,
        val_evaluator=None,
        val_cfg=None,
    ),
    # The structure generator alone, with the structure and adversarial losses.
    structure=dict(
        checkpoint=None,
        model=dict(
            generator=dict(context_encoder=None, encoder_decoder=None, blocks=0),
            losses=dict(
                _delete_=True,
                structure=dict(type="StructureLoss", weight=2.0),
                adversarial=dict(type="AdversarialLoss", weight=0.1, real="label_structure"),
            ),
        ),
        param_scheduler=None,
        train_cfg=dict(max_epochs=100),
        val_dataloader=None,
        val_evaluator=None,
        val_cfg=None,
    ),
)
