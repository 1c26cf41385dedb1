"""The readers' sentences name options as Python does. On the page they go by their controls' titles."""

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


def title_of(option: str) -> str:
    return _TITLES.get(option, option.replace("_", " ").capitalize())


def for_the_page(sentence: str, *, in_dialog: bool = False) -> str:
    """Away from the dialog that has the controls, it also says where they are."""
    if not isinstance(sentence, Advice):
        return sentence
    where = "" if in_dialog else " under How it was read"
    return sentence.naming(lambda option: f"“{title_of(option)}”{where}")
