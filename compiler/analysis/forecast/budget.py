"""A limit on work, counted in steps so that every machine gives up at the same point."""


class GaveUp(Exception):
    """The work allowed is spent, or the code does something that cannot be followed. Nothing is proved."""


class Budget:
    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise GaveUp
