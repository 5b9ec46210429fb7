"""Build the book: execute the pages that are out of date, side by side, and assemble the site."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from ownsake.cores import worker_count
from ownsake.trials.outside import UnavailableError, outside_data
from steps.execute import BuildError, execute, leave_unexecuted
from steps.pages import Page, executable_pages
from steps.site import HTML, assemble


def build(full: bool, strict: bool) -> None:
    pages = executable_pages(full)
    absent = {page: reason for page in pages if (reason := _missing_data(page))}
    for page, reason in absent.items():
        if strict:
            raise BuildError(f"{page.name}.py needs outside data. {reason}")
        leave_unexecuted(page, reason)
    stale = [page for page in pages if page not in absent and not page.is_cached()]
    print(f"{len(stale)} of {len(pages)} notebooks to execute")
    with ThreadPoolExecutor(worker_count(None)) as threads:
        list(threads.map(execute, stale))
    assemble(pages)
    for page, reason in absent.items():
        print(f"NOT COMPUTED: {page.name} needs outside data, and says so in its place. {reason}")
    print(f"The book is at {HTML / 'index.html'}")


def _missing_data(page: Page) -> str:
    """Why the data set that the page's header asks for cannot be had; nothing if it can."""
    try:
        if name := page.read().metadata.get("outside_data"):
            outside_data(name)
    except UnavailableError as error:
        return str(error)
    return ""


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run book", description=__doc__)
    parser.add_argument("--full", action="store_true", help="more repeats; missing outside data is an error")
    full = parser.parse_args().full
    try:
        build(full, strict=full or os.environ.get("CI", "").lower() not in ("", "0", "false"))
    except BuildError as error:
        sys.exit(f"The book was not built. {error}")


if __name__ == "__main__":
    main()
