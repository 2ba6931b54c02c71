"""The people whom the user has asked to forget."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mask:
    """Given their written forms. Most projects have none, and then it imports and does nothing."""

    forms: tuple[str, ...]

    def __call__(self, text: str) -> str:
        """The text with their names blanked out, at the same length."""
        if not self.forms:
            return text
        from corder.extract.masking import mask

        return mask(text, self.forms)

    def covers(self, text: str) -> bool:
        """Whether the text names one of them in full."""
        if not self.forms:
            return False
        from corder.extract.masking import names_anyone

        return text in self.forms or names_anyone(self.forms)(text)
