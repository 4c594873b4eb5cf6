#!/usr/bin/env python
from betfrika.cli import main

if __name__ == "__main__":
    main()
