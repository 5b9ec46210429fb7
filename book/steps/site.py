"""Assembling the site from the static pages and what the executed pages left in the cache."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

import ownsake
from ownsake import stored
from ownsake.publish.ledger import COLUMNS
from ownsake.writing import csv_text
from steps.execute import BuildError
from steps.pages import BUILD, ROOT, Page

SOURCE, SPHINX, HTML = BUILD / "source", BUILD / "sphinx", BUILD / "html"
MATHJAX = Path(sys.prefix) / "lib/mathjax/es5/tex-svg-full.js"
LISTS = {
    "results": (COLUMNS, stored.printed_results),
    "figures": (["study", "id", "source", "page", "svg", "pdf", "png", "values"], stored.printed_figures),
}


def assemble(pages: list[Page]) -> None:
    lists = {name: _gather(name, pages) for name in LISTS}
    _stage(pages)
    # Sphinx keeps what it has parsed, but writes every page afresh: it would leave old titles in the menus.
    # The site that readers have is replaced only once the new one is whole.
    draft = SPHINX / "_build/html"
    shutil.rmtree(draft, ignore_errors=True)
    command = ["jupyter-book", "build", str(SOURCE), "--path-output", str(SPHINX), "-W", "--keep-going", "-q"]
    sphinx = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"NO_COLOR": "1"})
    if sphinx.returncode:
        shutil.rmtree(SPHINX, ignore_errors=True)  # or the next build would not repeat the warning
        raise BuildError(f"Jupyter Book failed.\n{sphinx.stderr}")
    for page in pages:
        if (page.cache / "figures").is_dir():
            shutil.copytree(page.cache / "figures", draft / "figures", dirs_exist_ok=True)
    for name, table in lists.items():
        (draft / f"{name}.csv").write_text(csv_text(table), encoding="utf-8")
    shutil.rmtree(HTML, ignore_errors=True)
    draft.rename(HTML)


def _gather(name: str, pages: list[Page]) -> pd.DataFrame:
    """The ledger or the figure list. A study in the book must show each of its printed items exactly once."""
    columns, printed = LISTS[name]
    rows = [
        json.loads(line) | {"page": f"{page.name}.html"}
        for page in pages
        if (page.cache / f"{name}.jsonl").is_file()
        for line in (page.cache / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    ]
    table = pd.DataFrame(rows, columns=columns)
    if (twice := table[table.duplicated(["study", "id"])]).size:
        raise BuildError(f"These {name} appear twice: {', '.join(twice['study'] + ' ' + twice['id'])}.")
    for study in ownsake.study_names():
        missing = printed(study).index.difference(table["id"][table["study"] == study])
        if len(missing) and any(study in page.name for page in pages):
            raise BuildError(f"No page shows these {name} of {study}: {', '.join(missing)}.")
    return table


def _stage(pages: list[Page]) -> None:
    """Lay out Jupyter Book's input, touching only what changed."""
    book = ROOT / "book"
    static = [path for path in book.rglob("*") if path.is_file() and not path.is_relative_to(book / "steps")]
    files = {path.relative_to(ROOT): path.read_bytes() for path in [*static, ROOT / "_toc.yml"]}
    files |= {Path(f"{page.name}.ipynb"): (page.cache / "page.ipynb").read_bytes() for page in pages}
    files |= {Path("book/static", MATHJAX.name): MATHJAX.read_bytes(), Path("_config.yml"): _config()}
    for path in SOURCE.rglob("*"):
        if path.is_file() and path.relative_to(SOURCE) not in files:
            path.unlink()
    for name, content in files.items():
        if not (path := SOURCE / name).is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _config() -> bytes:
    """The version and commit go in here, after execution, so that a commit alone reruns nothing."""
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    describe = ["git", "describe", "--always", "--dirty= with local changes", "--exclude=*"]
    commit = subprocess.run(describe, cwd=ROOT, capture_output=True, text=True).stdout.strip()
    config["html"]["extra_footer"] += f"<p>Version {ownsake.__version__}, commit {commit or 'unknown'}.</p>"
    return yaml.safe_dump(config).encode()
