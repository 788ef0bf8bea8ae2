"""One module per file format; `formats` chooses among them by extension."""
