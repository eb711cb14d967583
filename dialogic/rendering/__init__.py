"""Templates, colours, tables and the terminal."""
