"""The second step: the named features of a value. What each means and weighs is in organizations/values/weights.csv.

Most are a function of the same name that says yes or no, listed at the end of its module. None depends on another.

    owners.py     where the value stands, and who is named with it
    wording.py    what its own sentence says, and how much of that we do not understand
    kinds.py      what only a mailbox, a number or an address can have
    site.py       what only the whole visit shows
"""
