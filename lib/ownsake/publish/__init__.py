"""What the book shows: the ledger, stamped figures and the checks of printed numbers."""
