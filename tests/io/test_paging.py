import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrnet.errors import CTRNetError
from ctrnet.io.paging import Paging

ranges = st.lists(st.tuples(st.integers(1, 30), st.integers(1, 30)).map(sorted), min_size=1)


@given(ranges, st.sampled_from([",", ", ", " , "]), st.sampled_from(["-", " - ", "\N{EN DASH}"]))
def test_ranges_give_each_of_their_pages_once_in_order(spans, comma, dash):
    text = comma.join(str(a) if a == b else f"{a}{dash}{b}" for a, b in spans)
    expected = [n for n in range(1, 31) if any(a <= n <= b for a, b in spans)]
    assert Paging(text).numbers(30) == expected


@given(st.text("0123456789-, x²", max_size=12))
def test_any_text_gives_real_pages_or_our_error(text):
    try:
        numbers = Paging(text).numbers(50)
    except CTRNetError as error:
        assert "page" in str(error)
    else:
        assert numbers and set(numbers) <= set(range(1, 51))


@pytest.mark.parametrize(
    ("pages", "expected"),
    [(None, [1, 2, 3, 4]), ("3-", [3, 4]), (2, [2]), ([4, 1], [1, 4]), (range(2, 4), [2, 3])],
)
def test_the_forms_of_a_choice(pages, expected):
    assert Paging(pages).numbers(4) == expected


@pytest.mark.parametrize("pages", ["", "0", "3-2", "2-0", "-2", "1,,2", "5", "2-5", "5-", 0, []])
def test_bad_choices_are_refused(pages):
    with pytest.raises(CTRNetError, match="page"):
        Paging(pages).numbers(4)
