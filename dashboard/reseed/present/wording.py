"""The readers' sentences name options as Python does. On the page they go by their controls' titles."""

import re
from dataclasses import fields

from reseed.sources import Corrections
from reseed.space.reading import Advice

_TITLES = {
    "member": "File",
    "entry": "Sheet or array",
    "decimal": "Decimal mark",
    "header": "First row",
    "prepare": "Preparation",
    "category_columns": "Categories as features",
    "day_first": "Dates",
    "text_model": "Sentence model",
    "text_column": "Embed a text column",
    "corpus": "Train on this text",
}
_NAMES = "|".join(option.name for option in fields(Corrections))
_OPTION = re.compile(rf"\b[Tt]he ({_NAMES}) option\b|(?<=neither )(vector_columns)|(?<=nor )(corpus)(?=:)")
_MAP_FLAG = re.compile(r", or give --map .*")
_CHOICE = re.compile(r": set the \w+ option to one of ")


def title_of(option: str) -> str:
    return _TITLES.get(option, option.replace("_", " ").capitalize())


def for_the_page(sentence: str, *, in_dialog: bool = False) -> str:
    """Away from the dialog that has the controls, it also says where they are."""
    where = "" if in_dialog else " under How it was read"
    if isinstance(sentence, Advice):
        return sentence.naming(lambda option: f"“{title_of(option)}”{where}")
    sentence = _CHOICE.sub(". Choose one of ", sentence) if in_dialog else sentence  # buttons follow
    titled = _OPTION.sub(lambda found: f"“{title_of(found[found.lastindex or 0])}”{where}", sentence)
    return _MAP_FLAG.sub(".", titled)
