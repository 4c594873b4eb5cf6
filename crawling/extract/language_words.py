"""How to know a language: by its commonest words, by its script, and by its name on a link."""

from organizations.values.tables import table

# Not folded. A word that several languages share counts for each of them, and so decides nothing.
COMMON_WORDS = {
    "en": """the and of to for with our we you your is are this that from at by be have will us all about more in
        on it or""",
    "fr": """le la les des et du de un une pour dans est nous vous sur au aux avec notre nos votre qui que par en
        ou à ce sont""",
    "de": """der die das und ist für mit von zu den im wir sie ein eine auf uns nicht auch dem des unsere sich
        bei zum am in oder über""",
    "nl": """de het een en van voor met op is wij we zijn onze ons je te naar bij ook niet aan dat die in om of u
        uw over""",
    "es": "el la los las de del y en para con una un por que es nuestra nuestro se su al más somos",
    "pt": "o os as de do da dos das e em para com uma um por que é não nossa nosso se ao na no mais",
    "it": "il la le di del della e per con una un che è non nostra nostro si al dei gli sono nel alla",
    "pl": "i w na z do się jest nie że oraz dla od po przez jak są przy naszej o",
    "ro": "și şi în de la cu pentru este din pe un care să al ale sunt nostru noastră lui",
    "tr": "ve bir için ile bu da de olarak daha çok olan her gibi",
    "hr": "i u je na za se od su sa da koji kao ili iz će naše",
    "hu": "a az és hogy nem egy is van meg vagy csak már minden",
    "sv": "och att är för på med som av till vi det inte vår ett",
    "sw": "na ya wa kwa za katika ni la kuwa cha yetu sisi kwenye hii wetu karibu",
    "af": "die en van is ons vir nie met om te 'n wat jou ook word sal hulle",
    "lb": "an vun fir mat ass mir eis den déi op sinn och net vum eng gëtt",
    "ln": "na ya mpe ba mpo biso ezali oyo te kati nzambe bino",
    "vi": "và của các là có trong cho với được những người chúng",
    "ru": "и в на с не что по для это как из мы к о от его",
    "uk": "і та в на з не що для це як із ми до у від й є",
    "sr": "и у је на за се од су са да који као",
    "bg": "и в на с за се от е да са че това ще",
}
LANGUAGES_OF_WORD: dict[str, list[str]] = {}
for _language, _words in COMMON_WORDS.items():
    for _word in table(_words):
        LANGUAGES_OF_WORD.setdefault(_word, []).append(_language)

SCRIPTS = {
    "am": "\u1200-\u137f",
    "ar": "\u0600-\u06ff",
    "el": "\u0370-\u03ff",
    "he": "\u0590-\u05ff",
    "hy": "\u0530-\u058f",
    "ka": "\u10a0-\u10ff",
    "ko": "\uac00-\ud7af",
    "ml": "\u0d00-\u0d7f",
    "ta": "\u0b80-\u0bff",
    "zh": "\u4e00-\u9fff",
}
# Languages that share a script with one above, and the letters or words that give them away.
SCRIPT_SIBLINGS = {"am": ("ti", "[ቐ-ቝ]|ኣብ|ናይ|እዩ"), "ar": ("fa", "[پچژگ]"), "zh": ("ja", "[\u3040-\u30ff]")}

# Folded: what a link to a translation says.
NAMES = {
    "en": "en eng english anglais englisch engels",
    "fr": "fr fra francais french franzosisch frans",
    "de": "de deu deutsch german allemand duits",
    "nl": "nl ned nederlands dutch neerlandais niederlandisch",
    "es": "es espanol spanish",
    "pt": "pt portugues portuguese",
    "it": "it italiano italian",
    "pl": "pl polski",
    "ro": "ro romana",
    "tr": "tr turkce",
    "hr": "hr hrvatski",
    "hu": "hu magyar",
    "sv": "sv svenska",
    "sw": "sw swahili kiswahili",
    "af": "afrikaans",
    "lb": "lb letzebuergesch",
    "ga": "gaeilge",
    "cy": "cy cymraeg",
    "ru": "ru русскии рус ру russian russisch",
    "uk": "ua украінська укр ukrainian ukrainisch",
    "sr": "sr srpski српски",
    "bg": "bg български",
    "el": "el gr ελληνικα",
    "am": "አማርኛ አማ amharic",
    "ti": "ትግርኛ tigrinya",
    "ar": "ar العربية عربي arabic arabe",
    "fa": "fa فارسی farsi",
    "zh": "zh 中文",
}
LANGUAGE_BY_NAME = {name: language for language, names in NAMES.items() for name in names.split()}
