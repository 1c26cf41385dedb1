import pytest

import reseed


@pytest.fixture
def write(tmp_path):
    """Put text or bytes in a file, exactly as given."""

    def write(content, name="data", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def refusal():
    """The message with which `reseed.load` refuses."""

    def refusal(*arguments, **options):
        with pytest.raises(reseed.InputError) as caught:
            reseed.load(*arguments, **options)
        return str(caught.value)

    return refusal
