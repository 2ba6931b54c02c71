"""Jinja templates and the style sheet. They need no script and no style attribute."""
