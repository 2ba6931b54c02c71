"""What a curator asks: which names are in doubt, and what the decisions have done."""
