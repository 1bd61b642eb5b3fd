"""A scenario as a printable kit, put into English from its checked source."""

from scnc.frontends.printing.rulebook.kit import rulebook

__all__ = ["rulebook"]
