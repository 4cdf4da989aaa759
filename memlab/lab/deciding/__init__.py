"""From figures to a decision: benchmarks, sweeps, projections, recommendations and the judge."""
