import os
import shutil
import subprocess
import sys

from support import ROOT, pixels, sign


def test_an_installed_copy_has_its_configs_and_weights(pipeline, photo, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("projects", "configs"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("setup.py", "pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, source)
    install = "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--target"
    subprocess.run([sys.executable, *install, site, source], check=True, capture_output=True)
    shutil.rmtree(source)

    def configs(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.py")}

    assert configs(site / "ctrnet/configs") == configs(ROOT / "configs")
    script = "import sys, ctrnet.cli as c; print(c.__file__); sys.exit(c.main(sys.argv[1:]))"
    env = {**os.environ, "PYTHONPATH": str(site)}
    out = subprocess.check_output(
        [sys.executable, "-c", script, "erase", photo], env=env, cwd=tmp_path, text=True
    )
    assert str(site) in out and sign().left(pixels(photo.with_name("photo.erased.png"))) < 0.1
