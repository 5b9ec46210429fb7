import os

import pytest

import ownsake
from ownsake.trials.outside import UnavailableError, outside_data


@pytest.fixture(scope="session")
def bennett():
    return ownsake.study("bennett2016")


@pytest.fixture
def trials(bennett):
    return bennett.simulate(participants=8, seed=11)


@pytest.fixture(scope="session")
def real_data():
    def folder(name):
        try:
            return outside_data(name)
        except UnavailableError as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(str(error))

    return folder
