"""The computations that metrics, detectors and rankings share."""
