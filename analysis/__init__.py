"""Answers drawn from a built network."""
