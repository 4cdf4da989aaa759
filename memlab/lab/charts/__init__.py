"""Plotly figures of results. `style` has the builders, and each other module the charts of one subject."""
