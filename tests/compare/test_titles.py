from dataclasses import replace

import numpy as np

import reseed
from reseed.compare.spaces.partners import find_partners


def test_two_files_of_one_name_can_be_told_apart(tmp_path):
    def saved(folder, width):
        (tmp_path / folder).mkdir()
        np.save(tmp_path / folder / "emb.npy", np.random.default_rng(width).normal(size=(20, width)))
        return reseed.load(tmp_path / folder / "emb.npy")

    old, new = saved("old", 4), saved("new", 6)
    assert find_partners(old, new).titles == ("old/emb.npy", "new/emb.npy")
    uploaded = replace(new, reading=replace(new.reading, folder=None))
    assert find_partners(old, uploaded).titles == ("emb.npy (4-d)", "emb.npy (6-d)")
    assert find_partners(new, uploaded).titles == ("emb.npy (first)", "emb.npy (second)")
