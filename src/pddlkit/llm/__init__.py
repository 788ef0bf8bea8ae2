"""The one door to language models.

`connect` gives a `Model`, which `client` reaches through pydantic-ai or `replay` stands in for.
A `Session` counts and bounds the calls of one job.
"""
