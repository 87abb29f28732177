"""Languages' names and codes."""

import re

LANGUAGE_CODES = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        "arabic:ar bengali:bn bosnian:bs chinese:zh croatian:hr danish:da dutch:nl english:en filipino:fil "
        "french:fr georgian:ka german:de greek:el hindi:hi indonesian:id italian:it japanese:ja korean:ko "
        "lithuanian:lt macedonian:mk marathi:mr norwegian:no polish:pl portuguese:pt russian:ru serbian:sr "
        "spanish:es swedish:sv tamil:ta telugu:te thai:th turkish:tr ukrainian:uk urdu:ur",
    )
)


def language_name(code: str) -> str:
    """A language that is not listed goes by its code."""
    return next((name.title() for name, known in LANGUAGE_CODES.items() if known == code), code)
