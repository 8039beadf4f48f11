"""The docs' Python and console examples run as written, and their links lead somewhere."""

import re
import shlex
import shutil

import pytest

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(kind, code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (kind, code) in enumerate(
        re.findall(r"```(python|console)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    )
]


@pytest.mark.parametrize(("kind", "code"), EXAMPLES)
def test_example(kind, code, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "demo", tmp_path / "demo", ignore=shutil.ignore_patterns("*.*.*"))
    monkeypatch.chdir(tmp_path)
    given = set(tmp_path.rglob("*.*"))
    if kind == "python":
        exec(code, {})
    else:
        for line in code.splitlines():
            status, _, error = cli(*shlex.split(line.removeprefix("$ ctrnet ")))
            assert status == 0, error
    assert "assert" in code or set(tmp_path.rglob("*.*")) > given


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
