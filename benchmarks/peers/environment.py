"""The peers' environment, kept apart so that the project's own needs neither JAX nor Stan."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ENVIRONMENTS = (ROOT / ".environment").resolve()
PREFIX = ENVIRONMENTS / "peers"
PYTHON = PREFIX / "bin/python"
PROGRAMS, PACKAGES = HERE / "environment.yml", HERE / "requirements.txt"


def set_up() -> None:
    """Make the environment, unless it was made from these same files."""
    stamp = PREFIX / "peers.stamp"
    key = hashlib.sha256(bytes(PREFIX) + PROGRAMS.read_bytes() + PACKAGES.read_bytes()).hexdigest()
    with (ENVIRONMENTS / "peers.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stamp.exists() and stamp.read_text() == key:
            return
        print("Setting up: install the peers", file=sys.stderr, flush=True)
        if PREFIX.exists():
            shutil.rmtree(PREFIX)
        _run_quietly(
            *(ENVIRONMENTS / "tools/bin/micromamba", "create", "--yes", "--no-rc", "--override-channels"),
            *("--channel", "conda-forge", "--root-prefix", ENVIRONMENTS / "downloads"),
            *("--prefix", PREFIX, "--file", PROGRAMS),
        )
        _run_quietly(
            *(PREFIX / "bin/uv", "pip", "install", "--python", PYTHON),
            *("--compile-bytecode", "--requirements", PACKAGES),
        )
        stamp.write_text(key)


def _run_quietly(*command: str | Path) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        raise RuntimeError(f"The peers could not be installed:\n{done.stdout[-3000:]}")
