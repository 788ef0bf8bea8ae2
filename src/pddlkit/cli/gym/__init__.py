"""The commands `pddlkit gym ...`."""
