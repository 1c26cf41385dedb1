import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reseed.errors import InputError
from reseed.present.packing import pack_rows, unpack_rows


def test_rows_are_packed_as_in_the_links_that_were_given_out():
    assert (pack_rows(np.array([1, 3, 203])), unpack_rows("AQKCAQ").tolist()) == ("AQLIAQ", [1, 3, 133])


@given(st.sets(st.integers(0, 2**31)))
def test_any_rows_come_back(rows):
    assert unpack_rows(pack_rows(np.array(sorted(rows)))).tolist() == sorted(rows)


@pytest.mark.parametrize("text", ["%", "A", "gA", "gICAgICAAQ", "é"])
def test_damaged_text_is_refused(text):
    with pytest.raises(InputError, match="damaged"):
        unpack_rows(text)
