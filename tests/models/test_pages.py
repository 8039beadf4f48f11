"""The parts that `document` has and `lite` lacks."""

import torch
from hypothesis import given
from hypothesis import strategies as st

import ctrnet
from ctrnet.models.consensus import pen_odds
from ctrnet.models.paper import paper_cells, without_blots
from support import worksheet

BLUE, BLACK, RED = (-0.4, -0.3, 0.1), (-0.4, -0.4, -0.4), (0.35, -0.3, -0.3)


def page_of(*bars):
    """A flattened page and its stroke logits, with a bar of each colour and logit every 24 px."""
    page, logits = torch.full((1, 3, 128, 64), 0.5), torch.full((1, 1, 128, 64), -9.0)
    for row, (colour, logit) in enumerate(bars):
        page[..., 24 * row : 24 * row + 12, :] = torch.tensor(colour)[:, None, None]
        logits[..., 24 * row : 24 * row + 12, :] = logit
    return page, logits


def test_a_doubtful_stroke_sides_with_the_sure_ones_of_its_shade():
    page = page_of((BLUE, 6), (BLACK, -8), (BLUE, -1), (BLACK, -1), (RED, -1))
    like_pen, like_print, unlike_both = pen_odds(*page)[0, 0, 54::24, 32][:3]
    assert like_pen > 2 and like_print < -2 and abs(unlike_both) < 0.1


def test_the_pages_of_a_batch_have_no_say_about_each_other():
    pages = page_of((BLUE, 6), (BLUE, -1)), page_of((BLUE, -8), (BLUE, -1))
    together = pen_odds(*map(torch.cat, zip(*pages, strict=True)))
    assert torch.allclose(together, torch.cat([pen_odds(*page) for page in pages]), atol=1e-5)


def test_a_large_page_bears_16_bit_floats():
    page = [part.repeat(1, 1, 16, 16) for part in page_of((BLUE, 6), (BLACK, -8), (BLUE, -1))]
    with torch.autocast("cpu", torch.float16):
        odds = pen_odds(*page)
    assert torch.equal(odds, pen_odds(*page))


@given(st.integers(24, 70), st.integers(24, 200), st.integers(20, 40))
def test_the_paper_under_a_blot_is_that_around_it(height, width, corner):
    page, gate = torch.full((1, 3, 256, 320), 0.9), torch.zeros(1, 1, 256, 320)
    page[..., corner : corner + height, corner : corner + width] = 0.1
    gate[..., corner : corner + height, corner : corner + width] = 1
    assert (without_blots(paper_cells(page), gate) - 0.9).abs().max() < 0.1


def test_what_the_network_does_not_replace_stays():
    image = torch.from_numpy(worksheet().filled[:288]).permute(2, 0, 1)[None] / 255
    everywhere = torch.ones_like(image[:, :1])
    with torch.no_grad():
        output = ctrnet.load_model("document").generator(image, everywhere, everywhere)
    change, replaced = (output.composite - image).abs().amax(1, True), output.structure.gate > 0
    assert change[~replaced].max() < 1e-5 and change[replaced].max() > 0.5
