"""A ground task to a `TransitionSystem`: `builder` has one of two engines fill a `graph`."""
