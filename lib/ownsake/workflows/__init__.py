"""Analysing a sample, and simulating whole studies many times over."""
