import subprocess
import sys


def test_pymer4_reaches_lme4():
    code = """
from pymer4 import load_dataset
from pymer4.models import lmer
model = lmer("Reaction ~ Days + (Days | Subject)", load_dataset("sleep"))
model.fit()
print(*model.result_fit["estimate"])
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert [round(float(number), 2) for number in printed.split()[-2:]] == [
        251.41,
        10.47,
    ]  # lme4's own example
