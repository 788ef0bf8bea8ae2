"""The built-in reader: one shallow grammar with an open vocabulary of names and nouns.

`chunks` groups words, `clauses` finds who does what, `referents` decides what is meant, and
`narrative` (through `motion`, `handling` and `speech`) and `dialogue` turn that into events on a
`stage`. `questions` reads questions the same way.
"""
