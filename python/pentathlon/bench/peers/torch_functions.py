"""The problems as a user of PyTorch would write them."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from operator import add

import numpy as np
import torch
from torch.nn import functional

from pentathlon.bench.peers.resolve import ResolveCase
from pentathlon.bench.peers.stencil import StencilCase
from pentathlon.bench.peers.tasks import DeviceArray, HostArray

Function = Callable[..., Sequence[DeviceArray]]
Upload = Callable[[HostArray], DeviceArray]


def resolve(case: ResolveCase, upload: Upload) -> Function:
    """An arg-max over each group. It is right for finite gains, which the cases have."""
    rows = upload(np.arange(case.group_size).reshape(-1, 1))

    def keep_best(assigned: DeviceArray, gain: DeviceArray) -> Sequence[DeviceArray]:
        is_assigned = assigned != 0
        best = torch.where(is_assigned, gain, -torch.inf).argmax(1, keepdim=True)
        return [(is_assigned & (rows == best)).to(assigned.dtype)]

    return keep_best


def shifted_slices(case: StencilCase, *, is_periodic: bool = False) -> Function:
    """One slice of the padded input for each place in the window, which a compiler can fuse."""
    places = list(product(*map(range, case.window)))
    padding = [reach for reach in reversed(case.halo) for _ in range(2)]
    factors = [each.ravel().tolist() for each in case.weights]
    step_z, step_y, step_x = case.stride

    def apply(array: DeviceArray) -> Sequence[DeviceArray]:
        depth, height, width = array.shape
        if is_periodic:
            shifts = [[r - at for r, at in zip(case.halo, each, strict=True)] for each in places]
            slices = [array.roll(each, (0, 1, 2)) for each in shifts]
        else:
            padded = functional.pad(array, padding)
            slices = [
                padded[z : z + depth : step_z, y : y + height : step_y, x : x + width : step_x]
                for z, y, x in places
            ]
        if not factors:
            return [reduce(torch.maximum, slices)]
        return [
            reduce(
                add, [part * factor for part, factor in zip(slices, each, strict=True) if factor]
            ).to(array.dtype)
            for each in factors
        ]

    return apply


def repeated(step: Function, steps: int) -> Function:
    """Each call of `step` gets the outputs of the one before."""

    def apply(*arrays: DeviceArray) -> Sequence[DeviceArray]:
        fields: Sequence[DeviceArray] = arrays
        for _ in range(steps):
            fields = step(*fields)
        return fields

    return apply


def batched_convolution(case: StencilCase, upload: Upload) -> Function:
    """One input channel, with the slices as the batch. A window across slices takes conv3d."""
    weights = upload(np.stack(case.weights))
    if case.window[0] > 1:
        return lambda array: functional.conv3d(
            array[None], weights[:, None], stride=case.stride, padding=case.halo
        ).unbind(0)
    stride, halo = case.stride[1:], case.halo[1:]
    return lambda array: functional.conv2d(
        array[:, None], weights, stride=stride, padding=halo
    ).unbind(1)


def depthwise_convolution(case: StencilCase, upload: Upload, depth: int) -> Function:
    """The slices as channels, for which PyTorch has a direct kernel of its own."""
    if case.window[0] > 1:
        return batched_convolution(case, upload)
    weights = upload(np.tile(np.stack(case.weights), (depth, 1, 1, 1)))
    stride, halo = case.stride[1:], case.halo[1:]
    return lambda array: (
        functional.conv2d(array, weights, stride=stride, padding=halo, groups=depth)
        .unflatten(0, (depth, -1))
        .unbind(1)
    )
