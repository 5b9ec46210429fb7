"""Binder and Colab. Both open notebooks from a branch on GitHub, so the build lays one out for the workflow to push."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

import nbformat

from steps.downloads import SOURCES
from steps.pages import BUILD, ROOT, BuildError

BRANCH = "launch"
LAUNCH = BUILD / BRANCH
FOR_COLAB = """import sys

if "google.colab" in sys.modules:  # if Colab then asks to restart, do, and go on from the next cell
    %pip install --quiet "{package}"
"""
FOR_BINDER = """#!/bin/bash
set -e
RPY2_CFFI_MODE=API python -m pip install --requirement requirements.txt
python -m pip install --no-deps --no-build-isolation "{package}"
"""


def repository() -> str:
    """The project's address on GitHub, or nothing if it has not been given."""
    address = os.environ.get("OWNSAKE_REPOSITORY", "").rstrip("/").removesuffix(".git")
    if address and not re.fullmatch(r"https://github\.com/[\w.-]+/[\w.-]+", address):
        raise BuildError(f"OWNSAKE_REPOSITORY is {address!r}. Give it as https://github.com/OWNER/NAME.")
    return address


def launch_settings() -> dict[str, Any]:
    """What _config.yml needs for the buttons."""
    if not repository():
        return {}
    return {
        "repository": {"url": repository(), "branch": BRANCH},
        "launch_buttons": {
            "binderhub_url": "https://mybinder.org",
            "colab_url": "https://colab.research.google.com",
            "notebook_interface": "jupyterlab",
        },
    }


def write_launch_branch(site: Path, target: Path = LAUNCH) -> None:
    """The site's notebooks, and what installs the package at this very commit."""
    shutil.rmtree(target, ignore_errors=True)
    if not repository():
        return
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    package = f"ownsake @ git+{repository()}@{commit}"
    target.mkdir(parents=True)
    for name in ("environment.yml", "requirements.txt", "LICENSE", "LICENSE-CONTENT.md"):
        shutil.copy(ROOT / name, target)
    (target / "postBuild").write_text(FOR_BINDER.format(package=package), encoding="utf-8")
    for source in (site / SOURCES).rglob("*.ipynb"):
        notebook = nbformat.read(source, 4)
        notebook.cells.insert(1, nbformat.v4.new_code_cell(FOR_COLAB.format(package=package), id="install"))
        (path := target / source.relative_to(site / SOURCES)).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
