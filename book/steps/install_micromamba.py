"""Install conda-forge's micromamba into a folder, using the machine's own Python and nothing else."""

import asyncio
import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path


def pip_command(scratch: Path) -> list:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if not importlib.util.find_spec("ensurepip"):
        sys.exit("This Python has neither pip nor venv. On Debian or Ubuntu: apt install python3-venv")
    subprocess.run([sys.executable, "-m", "venv", str(scratch / "venv")], check=True)
    return [str(scratch / "venv/bin/pip")]


async def install(target: Path, scratch: Path) -> None:
    arguments = ["install", "--quiet", "--target", str(scratch / "packages"), "py-rattler<0.31"]
    pip = subprocess.run(pip_command(scratch) + arguments, capture_output=True, text=True)
    if pip.returncode:
        sys.exit(pip.stderr)
    sys.path.insert(0, str(scratch / "packages"))
    import rattler

    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["micromamba 2.*"], virtual_packages=machine)
    await rattler.install(records, target, cache_dir=scratch / "cache", show_progress=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(install(Path(sys.argv[1]), Path(folder)))
