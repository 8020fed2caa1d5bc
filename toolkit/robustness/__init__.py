"""How far a result can be trusted: consensus, sweeps and null models."""
