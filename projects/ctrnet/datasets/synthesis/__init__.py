"""A seeded synthesiser of text on photos, with the clean picture behind it."""

from ctrnet.datasets.synthesis.scene import Scene, Synthesiser

__all__ = ["Scene", "Synthesiser"]
