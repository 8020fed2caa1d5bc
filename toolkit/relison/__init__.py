"""RELISON's lists of metrics, and the tables that it makes of them."""
