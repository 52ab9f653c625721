"""Turns a Python function of a window into a compiled C++ functor."""
