"""Plumbing that every layer shares. Nothing here knows what a graph is."""
