"""The explorer's style sheet, scripts and icon."""
