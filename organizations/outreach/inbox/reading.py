"""Reading the mailbox: each message that arrives after it was connected, once."""


def is_up_to_date() -> bool:
    """Whether the inbox was read to its end lately, so that silence means that nobody has answered."""
    return False
