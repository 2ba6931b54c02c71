"""The report: what a manager should know about the network, as one file."""
