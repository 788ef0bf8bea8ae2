"""Check files, and read, validate, find and explain plans.

`checker`, `validator`, `planner` and `explainer` are the four calls. The planner runs
`fast_downward` on a `portable` task, or else `search`. The explainer draws on `relaxation`,
`causes` and `conflicts`.
"""
