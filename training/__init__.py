"""Trains the name tagger. See docs/model-card.md."""
