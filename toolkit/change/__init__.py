"""How a network changes: by links that are added, and over time."""
