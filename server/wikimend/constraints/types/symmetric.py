"""Symmetric: the value points back to the subject with the same property."""

from wikimend.constraints.parameters import Parameters
from wikimend.constraints.types.inverse import Inverse


class Symmetric(Inverse):
    name = "symmetric"

    def read_other_property(self, parameters: Parameters) -> None:
        return None
