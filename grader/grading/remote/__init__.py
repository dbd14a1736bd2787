"""This package grades on the workers of a Dask cluster, which share no disk with the client."""
