import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrnet import CTRNetError
from ctrnet.io.polygons import format_polygons, parse_region, read_regions

QUAD = [[1, 2], [30, 2], [30, 14], [1, 14]]
LINE = "1,2,30,2,30,14,1,14"


@pytest.mark.parametrize(
    "data",
    [
        f"\ufeff{LINE}\r\n\r\n".encode(),
        f"\n {LINE.replace(',', ' , ')} \r".encode(),
        LINE.replace(",", " ").encode(),
        LINE.replace(",", "\t").encode(),
        LINE.replace(",", ";").encode(),
        b"1.0,2.0,3e1,2,30,14,+1,14.00,",
        b'"1","2","30","2","30","14","1","14","a, b"',
        f"{LINE},Hello, world, 12, 13".encode(),
        f"{LINE},###".encode(),
        f"{LINE},2024".encode(),
        f"{LINE},1,000".encode(),
        f"{LINE},12,500,000".encode(),
        f"{LINE},24 7".encode(),
        f"{LINE},10 20 off".encode(),
        f"{LINE},3rd".encode(),
        f"{LINE},中文".encode("gbk"),
        f"{LINE},,,\n,,,,,,".encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    (tmp_path / "a.txt").write_bytes(data)
    assert [r.polygon.tolist() for r in read_regions(tmp_path / "a.txt")] == [QUAD]


@pytest.mark.parametrize(
    "line",
    [
        "1,2,3,4",
        "words",
        "1,2,30,2,30,14,1",
        "1,2,30,2,30,14,x,14",
        "1,2,30,2,30,1e99",
        "1,5;2,5;30,5;2,5;30,5;14,5",
    ],
)
def test_a_malformed_line_is_named(tmp_path, line):
    (tmp_path / "a.txt").write_text(f"{LINE}\n\n{line}\n")
    with pytest.raises(CTRNetError, match=r"a\.txt:3: "):
        read_regions(tmp_path / "a.txt")


def test_a_price_among_transcriptions_is_no_point(tmp_path):
    (tmp_path / "a.txt").write_text(f"{LINE},Only\n{LINE},12,500\n{LINE},0,9,0,5\n")
    assert [len(r.polygon) for r in read_regions(tmp_path / "a.txt")] == [4, 4, 6]


def test_utf16_is_named(tmp_path):
    (tmp_path / "a.txt").write_text(LINE, "utf-16")
    with pytest.raises(CTRNetError, match="UTF-8"):
        read_regions(tmp_path / "a.txt")


@given(st.lists(st.tuples(*[st.floats(-1e5, 1e5)] * 2), min_size=3, max_size=20))
def test_saved_polygons_read_back(points):
    line = format_polygons([np.array(points)]).decode().strip()
    assert np.allclose(parse_region(line).polygon, points, rtol=0, atol=0.0051)


@given(st.text("0123456789,.;- e#\t", max_size=60))
def test_any_line_gives_a_polygon_or_our_error(line):
    try:
        polygon = parse_region(line).polygon
    except CTRNetError:
        return
    assert len(polygon) >= 3 and np.isfinite(polygon).all()
