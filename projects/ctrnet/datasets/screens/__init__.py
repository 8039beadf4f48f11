"""Flat pictures such as screenshots: charts, tables and forms."""

from ctrnet.datasets.screens.charts import draw_chart
from ctrnet.datasets.screens.forms import draw_form
from ctrnet.datasets.screens.scene import screen

__all__ = ["draw_chart", "draw_form", "screen"]
