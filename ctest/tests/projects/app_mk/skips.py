def load():
    with open("output.txt") as text:
        return [int(line) for line in text.readlines()[1:]]


def score(precise, relaxed):
    assert precise == [1, 7, 3, 4]
    return sum(a != b for a, b in zip(precise, relaxed)) / len(precise)
