"""Building on a Dask cluster, layer by layer, with the states partitioned by hash.

`coordinator` runs on the client and sees only counts and checksums. `link` carries calls over
Dask's connections. A `shard` on each worker expands its states, and `backward` then finds their
distances to the goal.
"""
