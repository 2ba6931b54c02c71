"""Speed, measured beside what a user would otherwise run. See docs/figures.md."""
