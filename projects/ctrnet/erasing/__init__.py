"""The one erasing pipeline, on arrays: detect, choose, cut windows, restore, blend.

It needs no PyTorch. Networks are passed in as functions of arrays.
"""
