"""MATLAB's classes as NumPy's types."""

from typing import Any

import numpy as np

from pentathlon_cli.data.arrays import ContentError

COMPLEX_REFUSAL = "holds complex numbers; real ones are needed"

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_DTYPES = {"double": "float64", "single": "float32", "logical": "bool"} | {n: n for n in _INTEGERS}
_CLASSES = {dtype: matlab_class for matlab_class, dtype in _DTYPES.items()}


def dtype_of_class(matlab_class: str) -> np.dtype[Any]:
    """Refuses the classes that are not numbers."""
    if matlab_class not in _DTYPES:
        raise ContentError(f"is of class {matlab_class}; a numeric or logical array is needed")
    return np.dtype(_DTYPES[matlab_class])


def class_of_dtype(dtype: np.dtype[Any]) -> str:
    """The inverse of `dtype_of_class`."""
    return _CLASSES[dtype.name]
