"""Random models. Each piece is made twice over: as C-SIM text, and as calls of the reference."""
