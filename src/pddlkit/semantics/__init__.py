"""The lifted simulator: the definition of what a task means, against which the engines are tested."""
