def load() -> str:
    with open("output.txt", encoding="utf-8") as console:
        assert console.read().startswith("\nvalue:")
    return "file:value.txt"


def score(precise: str, approximate: str) -> float:
    with open(precise, encoding="utf-8") as first, open(approximate, encoding="utf-8") as second:
        return 1 - float(first.read()) / float(second.read())
