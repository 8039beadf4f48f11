"""Erasing files and folders, and the interfaces for Python and OpenMMLab."""
