"""An upload is opened as the bytes that it is, whatever its name or content point at."""

import h5py
import pandas as pd
import pytest

from reseed import InputError
from reseed.sources import ChoiceNeeded, open_upload
from sources.example import GROUPS, VECTORS, WORDS, assert_example, frame, glove, npy, zipped

TENSORS = pd.DataFrame(VECTORS).to_csv(sep="\t", header=False, index=False)


@pytest.fixture
def upload(write):
    def upload(files, **options):
        stored = {name: write(data, f"upload/{number}") for number, (name, data) in enumerate(files.items())}
        return open_upload(stored, **options)

    return upload


@pytest.mark.parametrize("name", ["words", "hf:gpt2", "glove-twitter-25", "../../x", ".hidden"])
def test_a_name_is_only_shown(upload, name):
    space = upload({name: glove()})
    assert_example(space)
    assert space.name == name


@pytest.mark.parametrize("vectors", [TENSORS, npy()], ids=["tsv", "npy"])
@pytest.mark.parametrize("order", [1, -1])
def test_vectors_and_labels_are_told_apart_by_content(upload, vectors, order):
    metadata = (
        frame()[["word", "group"]].assign(year=2001, count=range(5, 65, 5)).to_csv(sep="\t", index=False)
    )
    space = upload(dict([("one", vectors), ("two", metadata)][::order]))
    assert_example(space)
    assert (space.name, space.metadata["group"].tolist()) == ("one", GROUPS)


def test_two_files_of_vectors_need_a_choice(upload):
    with pytest.raises(ChoiceNeeded) as caught:
        upload({"one": npy(), "two": glove()})
    assert (caught.value.option, caught.value.choices) == ("member", ("one", "two"))


def test_labels_that_do_not_fit_are_refused_but_a_stray_file_in_a_zip_is_not(upload):
    with pytest.raises(InputError, match="12 vectors but 2 labels"):
        upload({"x.npy": npy(), "notes.txt": "Hello\nthere"})
    assert_example(upload({"x.zip": zipped({"x.npy": npy(), "notes.txt": "Hello\nthere"})}), None)


def test_a_member_of_an_archive_that_came_with_labels(upload):
    files = {"x.zip": zipped({"a.tsv": TENSORS * 2, "b.tsv": TENSORS}), "labels.txt": "\n".join(WORDS)}
    with pytest.raises(ChoiceNeeded, match=r"a\.tsv, b\.tsv"):
        upload(files)
    assert_example(upload(files, member="b.tsv"))


def test_a_projector_config_finds_uploaded_files(upload):
    config = 'embeddings { tensor_path: "0/default/t.tsv" metadata_path: "0/default/m.tsv" }'
    assert_example(upload({"projector_config.pbtxt": config, "t.tsv": TENSORS, "m.tsv": "\n".join(WORDS)}))


def test_a_projector_folder_is_named_after_its_vectors_and_not_its_largest_file(upload):
    config = 'embeddings { tensor_path: "t.tsv" metadata_path: "m.tsv" sprite { image_path: "sprite.png" } }'
    labels = "\n".join(word * 200 for word in WORDS)
    files = {"projector_config.pbtxt": config, "t.tsv": TENSORS, "m.tsv": labels, "sprite.png": bytes(99_000)}
    assert upload(files).name == "t.tsv"


@pytest.mark.parametrize("packed", [False, True])
def test_a_projector_config_cannot_lead_outside(upload, write, packed):
    secret = write("\n".join(WORDS), "secret.tsv")
    for path in (secret, "../secret.tsv"):
        config = f'embeddings {{ tensor_path: "t.tsv" metadata_path: "{path}" }}'
        files = {"projector_config.pbtxt": config, "t.tsv": TENSORS}
        with pytest.raises(InputError, match="not among the files"):
            upload({"run.zip": zipped(files)} if packed else files)


def test_the_member_option_cannot_lead_outside(upload, write):
    with pytest.raises(ChoiceNeeded, match="no file"):
        upload({"x.zip": zipped({"x.txt": glove()})}, member=str(write(glove(), "secret.txt")))


def test_zip_members_are_never_written_by_name(upload, tmp_path):
    assert_example(upload({"x.zip": zipped({"../escaped.txt": glove()})}))
    assert [path.name for path in tmp_path.rglob("*")] == ["upload", "0"]


@pytest.mark.parametrize("way", ["link", "storage", "virtual"])
def test_hdf5_cannot_lead_outside(upload, write, tmp_path, way):
    secret = tmp_path / "secret.h5"
    with h5py.File(secret, "w") as root:
        root["X"] = VECTORS
    with h5py.File(tmp_path / "bait.h5", "w") as root:
        if way == "link":
            root["X"] = h5py.ExternalLink(secret, "X")
        elif way == "storage":
            root.create_dataset("X", (12, 4), "f8", external=[(write(VECTORS.tobytes(), "raw"), 0, 384)])
        else:
            layout = h5py.VirtualLayout((12, 4), "f8")
            layout[:] = h5py.VirtualSource(secret, "X", (12, 4))
            root.create_virtual_dataset("X", layout)
    with pytest.raises(InputError, match="link to another file"):
        upload({"bait.h5ad": (tmp_path / "bait.h5").read_bytes()})


@pytest.mark.parametrize(
    "options",
    [{"format": "pickle"}, {"encoding": "zlib"}, {"separator": "ab"}, {"header": "yes"}, {"entry": 3}],
)
def test_options_from_a_form_are_checked(upload, options):
    with pytest.raises(InputError, match=next(iter(options))):
        upload({"x": glove()}, **options)
