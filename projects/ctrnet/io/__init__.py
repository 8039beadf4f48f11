"""Reading and writing images, masks, polygons and weights."""
