"""Mail in `format=flowed` (RFC 3676), where a line that ends in a space goes on in the next."""

_SIGNATURE_SEPARATOR = "-- "


def unflowed(text: str, delete_space: bool) -> str:
    """The text with each paragraph on one line. `delete_space` is the `delsp` parameter."""
    lines: list[list[str]] = []
    flowing_depth = None  # How deeply the line before is quoted, if it goes on.
    for line in text.splitlines():
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        if depth != flowing_depth or content == _SIGNATURE_SEPARATOR:
            lines.append([">" * depth])
        flows = content.endswith(" ") and content != _SIGNATURE_SEPARATOR
        lines[-1].append(content[:-1] if flows and delete_space else content)
        flowing_depth = depth if flows else None
    return "\n".join(map("".join, lines))
