"""The name of a symbol, from the words that lead up to its declaration."""

import re

_CLAUSE_END = re.compile(r"[,;:!?，。；：！？、]|\.(?!\d)")
_JOINING_WORDS = re.compile(
    r"^(?:(?:and|with|let|take|fix|for|where|define|write|choose|pick|call|put|set|use|assume"
    r"|suppose|consider|introduce|keep|recall|we|now|then|also|here|finally|that|so|by|to"
    r"|there (?:is|are))\b(?!-| of\b)\s*"
    r"|以及|任取|选取|选定|给定|固定|定义(?!域)|假设(?!函数)|引入|代入|考虑|其中"
    r"|[再另仍并又]?(?:设(?!计(?![数算]))|取(?!值)|记(?!录)|令)"
    r"|[和与及把将](?!函数|式))+"
    r"|(?:\s+(?:is|are|be|by|as|of|becomes?|then|now|again|still|defined|written))+$"
    r"|(?:定义为|[记写][为作成]|[就仍则]?[为是])$",
    re.IGNORECASE,
)


def meaning(lead_in: str) -> str:
    """The words since the last punctuation mark, without those that only join the sentence."""
    clause = _CLAUSE_END.split(" ".join(lead_in.split()).rstrip(" :：,，"))[-1].strip()
    name = _JOINING_WORDS.sub("", clause).strip()
    return "" if name.lower() in ("is", "are", "be", "as", "by", "of") else name


def in_mid_sentence(name: str) -> str:
    return re.sub(r"^(?:The|An?|One|Its|Their|Each)\b", lambda article: article[0].lower(), name)
