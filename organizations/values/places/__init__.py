"""Finding postal addresses in text. `finding.address_spans` runs the finders.

Each finder begins at the surest part of an address, and reads backward:

- continental.py at a postcode beside a town: "Lindenstraße 12, 34117 Kassel";
- british.py at a postcode that comes last: "12 High Road, London N22 6BH";
- by_town.py, in Africa and Ireland, at a town, a region, a box or a label: "Plot 4, Elgin Road, Masaka".

All use parts.py, which cuts the text at commas and line ends, streets.py and towns.py. continental.py has its street
read by street_lines.py. by_town.py asks descriptions.py what belongs before the town, and endings.py what belongs after
it; kinds.py says what a single part reads like.

A finder says only that something is an address, never whose it is.
"""
