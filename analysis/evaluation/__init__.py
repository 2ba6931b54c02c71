"""Measuring the rankings against an organisation's own judgements."""
