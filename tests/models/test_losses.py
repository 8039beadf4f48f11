"""Each loss against a value worked out by hand or with other code."""

import math

import numpy as np
import pytest
import timm
import torch
from mmagic.registry import MODELS

from ctrnet.models.generator import Restoration
from ctrnet.models.losses.adversarial import discriminator_loss
from ctrnet.models.losses.features import frozen
from ctrnet.models.structure import Structure

MEAN, STD = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]]).view(2, 3, 1, 1)


def flat(value, side=32, channels=3):
    return torch.full((2, channels, side, side), float(value))


@pytest.fixture
def batch():
    """A quarter of the image is text, with a soft mask of 0.8."""
    mask = flat(0, channels=1)
    mask[..., :16, :16] = 0.8
    return {
        "image": flat(0.9),
        "label": flat(0.5),
        "label_structure": flat(0.25),
        "soft_mask": mask,
    }


def loss(kind, batch, output, **options):
    restoration = Restoration(
        **{"image": None, "composite": None, "scales": [], "structure": None, **output}
    )
    return MODELS.build({"type": kind, **options})(restoration, batch).item()


def test_multi_scale(batch):
    scales = [flat(0.6, 8), flat(0.3, 16), flat(0.9)]
    expected = 0.1 * (5 * 0.2 + 0.8 * 0.8) + 0.2 * (6 * 0.2 + 1 * 0.8) + 0.4 * (10 * 0.2 + 2 * 0.8)
    assert loss("MultiScaleLoss", batch, {"scales": scales}) == pytest.approx(expected)


def test_structure(batch):
    expected = 2 * 0.5 * (3 * 0.2 + 0.8)
    assert loss("StructureLoss", batch, {"structure": Structure(flat(0.75))}) == pytest.approx(
        expected
    )


def test_align(batch):
    teacher = timm.create_model("resnet10t").eval()
    teacher.load_state_dict(
        frozen("resnet10t", (8,), False, torch.device("cpu")).state_dict(), strict=False
    )
    target = teacher.forward_intermediates(
        (batch["label"] - MEAN) / STD, indices=[2], intermediates_only=True
    )[0]
    value = loss(
        "AlignLoss", batch, {"mapped_context": target + 0.5}, teacher="resnet10t", pretrained=False
    )
    assert value == pytest.approx(0.5 * (1 + 3 * 0.2), 1e-5)


def test_perceptual_and_style():
    from torchvision.models.vgg import cfgs, make_layers

    vgg = make_layers(cfgs["D"])[:17]
    with torch.no_grad():
        for ours, theirs in zip(
            vgg.parameters(),
            frozen("vgg16", (1, 2, 4), False, torch.device("cpu")).parameters(),
            strict=True,
        ):
            ours.copy_(theirs)
        label, image, composite = torch.rand(3, 2, 3, 32, 32, generator=torch.manual_seed(0))
        perceptual = style = 0
        for pool in (5, 10, 17):
            target, *results = (
                vgg[:pool]((x - MEAN) / STD).numpy() for x in (label, image, composite)
            )
            for result in results:
                perceptual += np.abs(result - target).mean()
                grams = [np.einsum("nchw,ndhw->ncd", x, x) / x[0].size for x in (result, target)]
                style += np.abs(grams[0] - grams[1]).mean()
    arguments = {"label": label}, {"image": image, "composite": composite}
    assert loss("VGGPerceptualLoss", *arguments, vgg="vgg16", pretrained=False) == pytest.approx(
        0.01 * perceptual, 1e-4
    )
    assert loss("VGGStyleLoss", *arguments, vgg="vgg16", pretrained=False) == pytest.approx(
        120 * style, 1e-4
    )


def test_adversarial():
    three_to_one = torch.tensor([math.log(3)])  # the discriminator says 0.75
    assert loss("AdversarialLoss", {"fake_logits": three_to_one}, {}) == pytest.approx(
        -0.1 * math.log(0.75)
    )
    assert discriminator_loss(three_to_one, three_to_one).item() == pytest.approx(
        -math.log(0.75 * 0.25) / 2
    )


def test_the_discriminator_has_the_papers_shape():
    network = MODELS.build({"type": "CTRNetDiscriminator"})
    assert sum(p.numel() for p in network.parameters()) == 16 * (
        3 * 64 + 64 * 128 + 128 * 256 + 256 * 512 + 512
    )
    assert network(flat(0, 64)).shape == (2, 1, 6, 6)


def test_lites_losses(batch):
    composite = 0.004 + 0.01 * math.log(2)
    assert loss("CompositeLoss", batch, {"composite": flat(0.504)}) == pytest.approx(
        composite, 1e-4
    )
    structure = Structure(None, flat(0, channels=1))
    value = loss("StrokeLoss", {**batch, "strokes": flat(1, channels=1)}, {"structure": structure})
    assert value == pytest.approx(math.log(2) * 0.25 * (1 + 12 * 0.25), 1e-5)


@pytest.mark.parametrize(("width", "extra"), [(3, 0), (7, 7 + 2 * 2)])
def test_only_the_inside_of_a_thick_stroke_costs_extra(batch, width, extra):
    strokes, logits = flat(0, channels=1), flat(-30, channels=1)
    strokes[..., 8 : 8 + width] = 1
    logits[..., 8, 8 : 8 + width] = 0
    logits[(strokes > 0) & (logits < 0)] = 30
    plain, cored = (
        loss(
            "StrokeLoss",
            {**batch, "strokes": strokes},
            {"structure": Structure(None, logits)},
            core_weight=weight,
        )
        for weight in (0, 100)
    )
    assert cored - plain == pytest.approx(math.log(2) * 25 * extra / 7 / 32**2, abs=1e-5)


def test_wrong_pixels_count_by_their_worst_channel_and_twice_under_strokes(batch):
    composite, batch["strokes"] = flat(0.5), (batch["soft_mask"] > 0).float()
    composite[:, 1, :16] = 0.6  # half of the pixels are half wrong, and half of those count twice
    assert loss("WrongPixelLoss", batch, {"composite": composite}) == pytest.approx(0.375)
