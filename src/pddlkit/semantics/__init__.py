"""The lifted simulator: the definition of what a task means, and the judge of the engines."""
