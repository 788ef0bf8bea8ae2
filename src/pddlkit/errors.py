"""The errors that the library raises. Each message is written for the user."""


class PddlkitError(Exception):
    """Base of every error that pddlkit raises on purpose."""


class InputError(PddlkitError):
    """A file, text or argument cannot be used as given."""


class ToolError(PddlkitError):
    """A planner or another outside program failed."""


class LimitError(PddlkitError):
    """A limit of time or memory was reached before there was any result to keep."""
