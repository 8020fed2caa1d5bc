"""From whatever the caller holds to the frozen values: `as_graph`, `as_partition` and `as_cover`."""
