"""Trial tables: their columns, and reading and checking them."""
