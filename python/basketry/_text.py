"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """Spells out control characters, so that a name cannot steer a terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
