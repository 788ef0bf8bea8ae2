"""The commands `pddlkit mind ...`."""
