"""Timings of ownsake beside its peers, all taken in one run. Start them with ./run bench."""
