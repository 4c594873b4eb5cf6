from betfrika.cli import main

main()
