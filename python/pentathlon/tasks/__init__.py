"""Kernels in Python, for the rankings. docs/own-kernel.md is the manual."""
