"""A ground task to a `TransitionSystem`: `builder` runs one of two engines, which fill a `graph`."""
