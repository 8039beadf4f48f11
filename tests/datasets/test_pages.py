import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrnet import CTRNetError
from ctrnet.datasets.pages import PageSynthesiser, letterforms, real_ink, scripts, sheet
from ctrnet.datasets.pages.pens import Pen
from ctrnet.datasets.pages.sheet import Sheet, Style, stamp
from ctrnet.datasets.pages.typefaces import Glyph
from ctrnet.datasets.pages.writer import Writer
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthetic import SyntheticPageDataset


@pytest.fixture(scope="module")
def supplies(materials, tmp_path_factory):
    root = tmp_path_factory.mktemp("ink")
    photo = np.full((300, 500, 3), 210, np.uint8)
    photo[:, 400:] = np.random.default_rng(0).integers(0, 255, (300, 100, 1))  # the desk
    for y in (80, 200):
        xs = np.arange(60, 260)
        wave = np.stack([xs, y + 18 * np.sin(xs / 3)], 1).astype(np.int32)
        cv2.polylines(photo, [wave], False, (90, 30, 30), 2)
    cv2.imwrite(str(root / "ink.png"), photo)
    return {**materials, "hand_fonts": materials["fonts"], "ink": [str(root / "ink.png")]}


def assert_differs_only_near_strokes(image, label, strokes):
    near = cv2.dilate(strokes, np.ones((17, 17))) > 0  # JPEG spreads ink over its block
    assert cv2.absdiff(image, label).max(2)[~near].max(initial=0) <= 25


def test_pages_repeat_and_differ_from_their_labels_where_the_strokes_are(supplies):
    one, other = (PageSynthesiser(**supplies, size=(160, 224)) for _ in range(2))
    written = 0
    for number in range(80):
        image, label, _, strokes = one.scene(number)
        assert_differs_only_near_strokes(image, label, strokes)
        written += strokes.any()
    assert 40 < written < 78
    assert np.array_equal(other.scene(79).image, image)


def test_rare_fonts_bring_other_scripts_and_formulas(supplies, monkeypatch):
    printed, text = [], Sheet.text
    monkeypatch.setattr(Sheet, "text", lambda *given: printed.append(given[3]) or text(*given))
    pages = PageSynthesiser(**supplies, rare_fonts=supplies["fonts"], size=(160, 160))
    for number in range(200):
        pages.scene(number)
    assert "k=1" in printed and "____" in "".join(printed) and any(map(scripts.is_shaped, printed))


def test_pupils_write_lone_digits_and_measures_only_on_rare_pages(supplies, monkeypatch):
    kinds, fill_in = set(), Writer.fill_in
    monkeypatch.setattr(
        Writer, "fill_in", lambda *given: kinds.add(given[1].kind) or fill_in(*given)
    )
    for rare in ((), supplies["fonts"]):
        pages = PageSynthesiser(**supplies, rare_fonts=rare, size=(160, 160))
        for number in range(120):
            pages.scene(number)
        assert kinds & {"digit", "measure"} == ({"digit", "measure"} if rare else set())


def test_full_width_signs_are_set_in_the_chinese_font(monkeypatch):
    asked, ink = [], Glyph(np.zeros((1, 1), np.uint8), 0, 0, 1)
    monkeypatch.setattr(sheet, "glyph", lambda font, _, piece: asked.append((font, piece)) or ink)
    Sheet(40, 40, 10, 1).text(0, 20, "(1=", Style("latin", "chinese", 10, full_width="()"))
    assert asked == [("chinese", "\N{FULLWIDTH LEFT PARENTHESIS}"), ("latin", "1"), ("latin", "=")]


@given(st.lists(st.sampled_from(sorted(scripts.SCRIPTS)), max_size=4), st.integers(0, 50))
def test_words_of_joined_scripts_are_drawn_whole(names, index):
    words = [scripts.vocabulary(name)[index] for name in names]
    assert scripts.pieces(" ".join([*words, "1字"]))[::2] == [*words, "1"]


def test_blank_and_grey_pages_are_so(supplies):
    blank, grey = (PageSynthesiser(**supplies, **option) for option in ({"blank": 1}, {"grey": 1}))
    for number in range(10):
        assert np.array_equal(*blank.scene(number)[:2])
        assert np.ptp(grey.scene(number).image, axis=2).max() <= 2


def test_the_data_set_gives_strokes_to_learn_from(supplies):
    inputs = SyntheticPageDataset(1, size=(128, 128), blank=0, **supplies)[3]["inputs"]
    assert inputs["strokes"].shape == (128, 128, 1) and inputs["strokes"].max() == 255


def test_real_ink_is_cut_from_the_paper_and_not_the_desk(supplies):
    words = real_ink.words(supplies["ink"][0])
    assert len(words) == 2 and all(200 < w.shape[1] < 225 and w.max() == 255 for w in words)


def test_scanned_digits_become_paths_on_the_baseline(tmp_path):
    scans = np.zeros((10, 28, 28), np.uint8)
    scans[:, 4:24, 13:16] = scans[7, 4:7, 4:16] = 255
    rows = np.column_stack([scans.reshape(10, -1), range(10)])
    np.savetxt(path := tmp_path / "digits.csv.gz", rows, "%d", ",")
    one, seven = (letterforms.scanned(Chance("a"), str(path), digit) for digit in (1, 7))
    assert np.ptp(one.points[:, 0]) < 0.1 < 0.3 < np.ptp(seven.points[:, 0]) < seven.advance
    assert seven.points[:, 1].max() == 0 and -0.9 < seven.points[:, 1].min() < -0.6


def test_recorded_strokes_keep_their_order(tmp_path):
    (path := tmp_path / "a.tdic").write_text("十\n:2\n2 (0 150) (300 150)\n2 (150 0) (150 300)\n")
    form = letterforms.recorded(Chance(0), str(path))
    assert form.points[[0, -1]] == pytest.approx(np.array([[0, -0.4], [0.5, 0.1]]))
    assert form.stroke[[0, -1]].tolist() == [0, 1]
    with pytest.raises(CTRNetError, match=r"b\.tdic"):
        letterforms.recorded(Chance(0), str(tmp_path / "b.tdic"))


@given(st.sampled_from(sorted(letterforms.WAYS)), st.integers(0, 399))
def test_sketched_characters_stay_near_their_em(character, variant):
    assert np.abs(letterforms.sketched(character, str(variant)).points).max() < 1.3


def test_a_lifted_pen_leaves_nothing_and_pressure_darkens():
    path = np.array([(-5, 10, 1), (20, 10, 0), (40, 10, 0.5), (70, 10, 0)], float)
    ink = Pen(Chance(0), "pencil", 30).coverage(path, (20, 60)).sum(0)
    assert ink[10] > 1.5 * ink[50] > 0 and ink[30] == 0


@given(st.integers(-12, 22), st.integers(-12, 22))
def test_stamps_are_cut_at_the_sheets_edge(x, y):
    ink = np.arange(1, 36, dtype=np.uint8).reshape(5, 7)
    small, large = np.zeros((10, 12), np.uint8), np.zeros((60, 60), np.uint8)
    stamp(small, ink, x, y)
    large[y + 20 : y + 25, x + 20 : x + 27] = ink
    assert np.array_equal(small, large[20:30, 20:32])


def test_hard_pages_differ_from_their_labels_only_near_the_strokes(supplies):
    usual, hard = (PageSynthesiser(**supplies, size=(128, 128), hard=share) for share in (0, 1))
    for number in range(20):
        image, label, _, strokes = hard.scene(number)
        assert_differs_only_near_strokes(image, label, strokes)
        assert not np.array_equal(label, usual.scene(number).label)


@given(st.integers(0, 99), st.floats(0.45, 1))
def test_a_pen_like_print_has_its_tone_and_no_colour(seed, tone):
    light = Pen.like_print(Chance(seed), tone, 20).transmittance(np.ones((128, 128), np.float32))
    assert np.ptp(light, axis=0).max() == 0 and light.mean() == pytest.approx(1 - tone, abs=0.12)
