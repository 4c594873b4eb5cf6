from collections.abc import Collection


def run_due(only: Collection[int] | None = None) -> int:
    """Do a batch of the searches and descriptions that are due, for these organizations or all. Says how many."""
    return 0
