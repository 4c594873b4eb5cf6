"""Things to erase, each with ways in which pages, lists and notes write it."""

from organizations.values.normalize import normalize

NAME = "Torben Zwirnmüller"
MOBILE = normalize("phone", "+49 170 5550177")
MAILBOX = normalize("email", "tz@post.example")
HOME = normalize("address", "Ulmenweg 12, 36037 Fulda", "DE")
WAYS = {
    NAME: [
        "Torben K. Zwirnmüller", "Torben Zwirnmüllers", "ZWIRNMUELLER, Torben", "/kontakt/torben-zwirnmueller",
        "Torben Maximilian-Zwirnmüller", "Torben von Zwirnmüller", "Torben „Tobi“ Zwirnmüller",
        "/team/torben-karl-zwirnmueller", "Zwirnmüller, Dr. Torben",
        "TorbenZwirnmüller", "torben_zwirnmuller1970", "Torben%20Zwirnm%C3%BCller", "Torben Zwirn\u00admüller",
    ],
    "Quastenbrink": ["Quastenbrinks", "o.quastenbrink"],
    "Ida K. van der Berg": ["Ida van der Berg", "Vanderberg, Ida", "Ida K. van der Berg"],
    MOBILE: ["0170 5550177", "+49 (0)170 555 01 77", "0049-170-5550177", "wa.me/491705550177", "1705550177"],
    MAILBOX: ["TZ@post.example", "tz at post.example", "tz (at) post (dot) example", "tz&#64;post.example",
              "Ein Punkt tz  at  post.example"],
    HOME: ["Ulmenweg 12, 36037 Fulda", "12 Ulmenweg in Fulda", "Ulmenweg 12 (Hinterhaus), D-36037"],
    normalize("address", "Hauptstraße 3a, 36037 Fulda", "DE"): ["Hauptstr. 3 a, 36037 Fulda"],
    normalize("address", "Domstr. 4 b, 36037 Fulda", "DE"): ["Domstraße 4b in Fulda"],
}  # fmt: skip
SPELLINGS = [(erased, spelling) for erased, spellings in WAYS.items() for spelling in spellings]
