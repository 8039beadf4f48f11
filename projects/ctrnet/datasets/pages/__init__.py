"""A seeded synthesiser of filled-in worksheets, with the blank sheet behind each."""

from ctrnet.datasets.pages.page import PageSynthesiser

__all__ = ["PageSynthesiser"]
