"""Compiling the Stan models for this processor, once for each state of their sources."""

import hashlib
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
PREFIX = Path(sys.prefix)
CMDSTAN = PREFIX / "bin/cmdstan"
CACHE = PREFIX / "compiled"
COMPILER = PREFIX / "bin/g++"

STANC_FLAGS = ["--O1"]
FLAGS = [
    *("-std=c++17", "-pthread", "-w", "-O3", "-march=native", "-fno-math-errno", "-fno-trapping-math"),
    *("-D_REENTRANT", "-DNDEBUG", "-DBOOST_DISABLE_ASSERTS", "-DSTAN_NO_RANGE_CHECKS", "-DTBB_INTERFACE_NEW"),
]
# The last two spare each autodiff operation the indirection that a shared library would otherwise add.
LIBRARY_FLAGS = ["-shared", "-fPIC", "-DSTAN_THREADS", "-fvisibility=hidden", "-ftls-model=initial-exec"]
LINK_FLAGS = [f"-L{PREFIX}/lib", f"-Wl,-rpath,{PREFIX}/lib", "-ltbb"]
HEADERS = [
    "src",
    "lib/CLI11*",
    "stan/src",
    "stan/lib/rapidjson_*",
    "stan/lib/stan_math",
    "stan/lib/stan_math/lib/boost_*",
    "stan/lib/stan_math/lib/eigen_*",
    "stan/lib/stan_math/lib/sundials_*/include",
    "stan/lib/stan_math/lib/sundials_*/src/sundials",
]


def executable(model: str) -> Path:
    """CmdStan's program for the model."""
    # The main.o that comes with CmdStan aligns Eigen's memory for other vector instructions than ours.
    main = _build("main.o", [CMDSTAN / "src/cmdstan/main.cpp"], ["-c"])
    return _build(model, [_translate(model), main], LINK_FLAGS)


def library(model: str) -> Path:
    """The model behind shim.cpp."""
    flags = [*LIBRARY_FLAGS, "-include", str(_translate(model)), *LINK_FLAGS]
    return _build(f"{model}.so", [HERE / "shim.cpp"], flags)


def _translate(model: str) -> Path:
    source = HERE / f"{model}.stan"
    command = [str(CMDSTAN / "bin/stanc"), *STANC_FLAGS, str(source)]
    return _cached(f"{model}.cpp", command, "--o", source.read_bytes())


def _build(name: str, sources: Sequence[Path], flags: Sequence[str]) -> Path:
    folders = [PREFIX / "include", *(folder for pattern in HEADERS for folder in CMDSTAN.glob(pattern))]
    command = [str(COMPILER), *FLAGS, *(f"-I{folder}" for folder in folders), *map(str, sources), *flags]
    return _cached(name, command, "-o", b"".join([_processor(), *map(Path.read_bytes, sources)]))


@cache
def _processor() -> bytes:
    """What -march=native means here, as the environment may outlive the machine."""
    return subprocess.check_output([COMPILER, "-march=native", "-Q", "--help=target"])


def _cached(name: str, command: list[str], output_flag: str, inputs: bytes) -> Path:
    key = hashlib.sha256(repr(command).encode() + inputs).hexdigest()[:16]
    product = CACHE / f"{key}-{name}"
    if not product.exists():
        print(f"Setting up: compile the peers' {name}", file=sys.stderr, flush=True)
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            unfinished = Path(folder, name)
            subprocess.run([*command, output_flag, unfinished], check=True)
            unfinished.rename(product)
    return product
