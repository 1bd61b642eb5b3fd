"""A scenario as a kit to print: the rules, and all that is cut out and laid on the table."""

from scnc.frontends.printing.kit.binding import PARTS, Kit

__all__ = ["PARTS", "Kit"]
