"""Who believes what in a story, from verified states, after PDDL-Mind (arXiv:2604.17819).

A reader (`english`, or `model_reader`) turns text into a `story`. The `verifier` runs it on
`domain.pddl` and gives a `timeline`. An answerer (`answerer`, or `model_answerer`) reads that.
"""

from pddlkit.mind.pipeline import Mind, Result, Settings

__all__ = ["Mind", "Result", "Settings"]
