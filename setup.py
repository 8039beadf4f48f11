"""Install projects/ctrnet as the package `ctrnet`, with configs/ as `ctrnet.configs`."""

from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
REQUIREMENTS = [
    requirement
    for line in (ROOT / "requirements.txt").read_text().splitlines()
    if (requirement := line.partition("#")[0].strip())
]

setup(
    name="ctrnet",
    version="0.11.0",
    description="Remove text from images and restore what was behind it",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.14",
    packages=[*find_packages("projects"), "ctrnet.configs"],
    package_dir={"ctrnet": "projects/ctrnet", "ctrnet.configs": "configs"},
    package_data={
        "ctrnet": ["py.typed", "weights/*", "ui/*.css", "ui/*.html", "ui/*.js"],
        "ctrnet.configs": ["**/*.py", "*.yml"],
    },
    install_requires=REQUIREMENTS,
    extras_require={
        "dev": [
            "pytest",
            "setuptools>=70.1",
            "hypothesis",
            "ruff==0.17.*",
            "mypy==2.5.*",
            "import-linter",
            "playwright>=1.60",
        ],
        "ui": ["gradio>=6.34,<7"],
        "benchmark": ["rapidocr", "spandrel"],
    },
    entry_points={"console_scripts": ["ctrnet = ctrnet.cli:main"]},
)
