import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import pixels, sign

SIGN = sign()


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        SIGN.picture.save(folder / name)
    return folder


def listing(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("[!.]*") if p.is_file())


def test_bad_files_are_named_and_the_rest_are_done(cli, tmp_path):
    source = make(tmp_path / "in", "a.jpg", "a.png", "deep/er/B.JPG")
    for name, whole in (("cut.jpg", "a.jpg"), ("cut.png", "a.png")):
        (source / name).write_bytes((source / whole).read_bytes()[:-2000])
    (source / "empty.png").touch()
    (source / "gone.png").symlink_to("nowhere")
    (source / "notes.txt").write_text("not an image")
    code, _, error = cli("erase", source, "-o", tmp_path / "out", "--report", tmp_path / "r.jsonl")
    assert code == 1 and error.count("\n") == 4
    assert all(name in error for name in ("cut.jpg", "cut.png", "empty.png", "gone.png"))
    assert listing(tmp_path / "out") == ["a.jpg", "a.png", "deep/er/B.JPG"]
    report = {
        Path(e["input"]).name: e
        for e in map(json.loads, (tmp_path / "r.jsonl").read_text().splitlines())
    }
    assert len(report) == 7 and "empty" in report["empty.png"]["error"]
    assert (
        report["a.jpg"]["regions"] >= 2
        and report["a.jpg"]["seconds"] > 0
        and not report["a.jpg"]["error"]
    )


def test_an_unreadable_folder_is_named_and_the_rest_are_done(cli, tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    make(tmp_path, "locked/a.png", "open/b.png")
    monkeypatch.setattr(os, "scandir", scandir)
    code, _, error = cli("erase", tmp_path)
    assert (
        code == 1 and "locked: cannot read" in error and (tmp_path / "open/b.erased.png").exists()
    )


def test_inputs_that_would_share_a_name_each_get_one(cli, tmp_path):
    make(tmp_path, "x/a.jpg", "x/a.png", "y/a.png", "y/b.png")
    assert (
        cli("erase", tmp_path / "x", tmp_path / "y", "-o", tmp_path / "out", "--format", "png")[0]
        == 0
    )
    assert listing(tmp_path / "out") == ["b.png", "x/a.jpg.png", "x/a.png", "y/a.png"]


def test_twins_get_their_own_masks_and_those_feed_back(cli, tmp_path):
    source = make(tmp_path / "in", "a.jpg", "a.png")
    cli("erase", source, "-o", tmp_path / "out", "--save-mask")
    assert listing(tmp_path / "out") == ["a.jpg", "a.jpg.mask.png", "a.png", "a.png.mask.png"]
    assert cli("erase", source, "-o", tmp_path / "again", "--mask", tmp_path / "out")[0] == 0


def test_nothing_is_replaced_without_overwrite(cli, photo):
    original, result = photo.read_bytes(), photo.with_name("photo.erased.png")
    result.write_bytes(b"earlier")
    for options in ([], ["-o", photo], ["-o", photo.parent]):
        code, _, error = cli("erase", photo, *options)
        assert code == 1 and "--overwrite" in error
    assert (photo.read_bytes(), result.read_bytes()) == (original, b"earlier")
    assert cli("erase", photo, "--overwrite")[0] == 0 and SIGN.left(pixels(result)) < 0.1


def test_an_edited_polygon_file_is_not_replaced(cli, photo):
    (edited := photo.with_name("photo.erased.polygons.txt")).write_text("edited")
    assert cli("erase", photo, "--save-polygons")[0] == 1 and edited.read_text() == "edited"


@pytest.mark.parametrize("inside", [False, True])
def test_a_second_run_leaves_the_first_ones_files_alone(cli, tmp_path, inside):
    make(tmp_path, "a.png", "a.jpg", "sub/b.png")
    options = ["--save-mask", "--compare", *(["-o", tmp_path / "out"] if inside else [])]
    cli("erase", tmp_path, *options)
    before = {name: (tmp_path / name).stat().st_mtime_ns for name in listing(tmp_path)}
    assert cli("erase", tmp_path, *options)[0] == 0
    assert cli("erase", *tmp_path.glob("*.*g"), *options)[0] == 0
    assert {name: (tmp_path / name).stat().st_mtime_ns for name in listing(tmp_path)} == before


def test_a_killed_run_continues(cli, tmp_path):
    source = make(tmp_path / "in", *(f"{i:02}.png" for i in range(60)))
    command = [sys.executable, "-u", "-m", "ctrnet", "erase", source, "-o", tmp_path / "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    done = len(listing(tmp_path / "out"))
    code, out, _ = cli("erase", source, "-o", tmp_path / "out")
    assert 0 < done < 60 and code == 0 and f"{done} skipped" in out
    assert len({pixels(tmp_path / "out" / name).tobytes() for name in listing(source)}) == 1


def test_a_failed_write_leaves_no_file(cli, photo, monkeypatch):
    def full_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    code, _, error = cli("erase", photo)
    assert code == 1 and "No space" in error and list(photo.parent.iterdir()) == [photo]


@pytest.mark.parametrize("names", [("RANK", "WORLD_SIZE"), ("SLURM_PROCID", "SLURM_NTASKS")])
def test_ranks_share_a_folder(cli, tmp_path, monkeypatch, names):
    source = make(tmp_path / "in", *(f"{i}.png" for i in range(7)))
    monkeypatch.setenv(names[1], "3")
    for rank in range(3):
        monkeypatch.setenv(names[0], str(rank))
        cli("erase", source, "--report", tmp_path / "r.jsonl")
        assert len(listing(source)) == 7 + (3, 5, 7)[rank]
    inputs = [json.loads(line)["input"] for line in (tmp_path / "r.jsonl").read_text().splitlines()]
    assert sorted(inputs) == [str(source / f"{i}.png") for i in range(7)]


def test_a_slurm_script_without_srun_does_everything(cli, tmp_path, monkeypatch):
    for name, value in {"SLURM_JOB_ID": "7", "SLURM_PROCID": "0", "SLURM_NTASKS": "4"}.items():
        monkeypatch.setenv(name, value)
    cli("erase", make(tmp_path, "a.png", "b.png"))
    assert len(listing(tmp_path)) == 4


def test_a_files_name_stays_text(cli, tmp_path):
    _, out, _ = cli("erase", make(tmp_path, "a\x1b[2J\n.png"))
    assert "\x1b" not in out and out.count("\n") == 1
