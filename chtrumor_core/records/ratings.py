"""Tells from a publisher's own words whether it rated a claim false."""

import re
import unicodedata

_HEDGED = re.compile(
    r"\b(?:not|isn't|half|partly|partially|mixture|mixed|unproven|parcialmente|partiellement|teilweise)\b"
)
_FALSE = re.compile(
    r"\b(?:false|fake|hoax|incorrect|wrong|untrue|fabricated|altered|doctored|scam|debunked|baseless"
    r"|pants on fire|(?:three|four) pinocchios|miscaptioned|misattributed|manipulated"
    r"|fals[oa]s?|falsch|frei erfunden|faux|fausse|infox|intox|bulo|boato|mentira|errado|montagem|bufala"
    r"|onwaar|nep|fałsz\w*|nieprawda|nepravda|yanlış|salah|hoaks|keliru|фейк|ложь|неправда|ψευδ\w+)\b"
    r"|\b(?:not|isn't) (?:true|real|correct)\b"
    r"|كاذب|خطأ|زائف|نادرست|गलत|ग़लत|झूठ|फर्जी|错误|錯誤|谣言|誤り|거짓|ปลอม|เท็จ"
)


def says_false(rating: str | None) -> bool:
    """Returns True for "false" or "mostly false", and False for "partly false" or "misleading"."""
    words = unicodedata.normalize("NFC", rating or "").lower().replace("_", " ").replace("-", " ")
    found = _FALSE.search(words)
    return found is not None and not _HEDGED.search(words[: found.start()])
