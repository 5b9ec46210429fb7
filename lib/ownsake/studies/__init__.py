"""One folder per study, each exposing `STUDY`."""
