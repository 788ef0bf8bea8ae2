"""English to typed events and typed questions, with an open vocabulary of names and nouns.

A story goes through these stages, which `reader` joins:

1. `words` and `grammar` divide it into sentences, and those into the `clauses`.
2. `survey` notes how the whole story uses its nouns. `cast` and `props` say whom and what a phrase
   means, and `moods` whether a clause says that anything happened.
3. `narrative` hands each clause, by the sense of its verb, to `speech`, `sights`, `minds`,
   `handling`, `motion`, `labels` or `scenery`. These write events on the `stage`.
4. `asides` and `audit` doubt what a clause may have done beyond that, and `ending` settles who saw
   what.

`questions` reads a question and its choices against the story.
"""
