"""`Separable`."""

from numpy.typing import ArrayLike

from pentathlon.operations import arrays


class Separable:
    """Weights that are the outer product of one vector for each leading axis.

    `stencilfun` applies them one axis at a time, which takes far fewer multiplications.
    """

    def __init__(self, *vectors: ArrayLike) -> None:
        self.vectors = [arrays.as_array("vectors", vector) for vector in vectors]
        shapes = [vector.shape for vector in self.vectors]
        if not shapes or any(len(shape) != 1 or shape == (0,) for shape in shapes):
            raise ValueError(
                f"`vectors`: must have rank 1 and not be empty, but have shapes {shapes}"
            )

    @property
    def shape(self) -> tuple[int, ...]:
        """The window's extents."""
        return tuple(map(len, self.vectors))
