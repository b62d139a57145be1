"""Text as the languages see it that count UTF-16 units."""


def units(text: str) -> str:
    """With each character past the basic plane as its two halves."""
    if text.isascii() or max(text) <= "\uffff":
        return text
    return "".join(map(chr, memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("H")))


def characters(text: str) -> str:
    """With halves that meet joined again."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
