"""The frozen values, and how they are built."""
