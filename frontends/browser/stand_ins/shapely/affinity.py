"""Moving and scaling shapes."""

from .geometry.base import BaseGeometry


def translate(shape: BaseGeometry, across: float, down: float) -> BaseGeometry:
    return shape.moved(lambda x, y: (x + across, y + down))


def scale(shape: BaseGeometry, across: float, down: float, origin: tuple[float, float]) -> BaseGeometry:
    left, top = origin
    return shape.moved(lambda x, y: (left + (x - left) * across, top + (y - top) * down))
