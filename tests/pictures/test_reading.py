"""Where pictures come from, that each stays with its row, and where a path may not lead."""

import io
import json
import os
import pickle
import shutil
import socket
import warnings

import numpy as np
import pandas as pd
import pytest
from cachetools import LRUCache
from PIL import Image

import reseed
from pictured import COUNT, VECTORS, bomb, encoded, files_in, png, row_in, table, with_files, with_sprite
from reseed.cli import main
from reseed.explain.description import Describer
from reseed.pictures import thumbnails
from reseed.pictures.thumbnails import LARGE, SMALL, placeholder, thumbnail
from reseed.sources import open_upload

ALL = list(range(COUNT))
PNGS = list(map(png, ALL))


def shown(space):
    return [row_in(thumbnail(space.pictures, row)) for row in range(len(space))]


def but(*rows):
    return [None if row in rows else row for row in ALL]


def first(data, size=SMALL):
    space = reseed.load(table(image=[data, *PNGS[1:]]))
    return Image.open(io.BytesIO(thumbnail(space.pictures, 0, size))).convert("RGB")


def zipped(folder):
    return shutil.make_archive(folder.parent / "packed", "zip", folder.parent, folder.name)


@pytest.mark.parametrize("write", [with_sprite, with_files])
@pytest.mark.parametrize(
    "read",
    [
        reseed.load,
        lambda folder: reseed.load(zipped(folder)),
        lambda folder: open_upload(files_in(folder)),
        lambda folder: open_upload({"packed.zip": zipped(folder)}),
    ],
)
def test_a_folder_has_its_pictures_however_it_comes(tmp_path, write, read):
    write(tmp_path / "data")
    space = read(tmp_path / "data")
    assert (shown(space), space.warnings) == (ALL, [])


def test_a_json_config_names_a_sprite_too(tmp_path):
    (with_sprite(tmp_path) / "projector_config.pbtxt").unlink()
    sprite = {"imagePath": "https://example.invalid/0/sprite.png", "singleImageDim": [12, 8]}
    config = {"embeddings": [{"tensorPath": "0/tensors.tsv", "sprite": sprite}]}
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert shown(reseed.load(tmp_path / "config.json")) == ALL


@pytest.mark.parametrize("kind", ["parquet", "arrow", "frame"])
@pytest.mark.parametrize("wrap", [bytes, lambda data: {"bytes": data, "path": None}])
def test_image_bytes_are_pictures_and_not_text(tmp_path, kind, wrap):
    source = frame = table(image=list(map(wrap, PNGS)))
    if kind != "frame":
        (frame.to_parquet if kind == "parquet" else frame.to_feather)(source := tmp_path / "items")
    space = reseed.load(source)
    assert (shown(space), list(space.metadata), space.warnings) == (ALL, ["group"], [])
    np.testing.assert_array_equal(space.vectors, VECTORS)


def test_a_few_columns_of_numbers_beside_pictures_are_the_vectors():
    space = reseed.load(pd.DataFrame({"width": VECTORS[:, 0], "mass": VECTORS[:, 1], "photo": PNGS}))
    assert (space.shape, shown(space)) == ((COUNT, 2), ALL)


def test_a_struct_without_bytes_falls_back_on_its_path(tmp_path):
    with_files(tmp_path)
    cells = [{"bytes": PNGS[row] if row % 2 else None, "path": f"images/{row}.png"} for row in ALL]
    table(image=cells).to_parquet(path := tmp_path / "items.parquet")
    assert shown(reseed.load(path)) == ALL
    assert shown(open_upload({"items.parquet": path})) == but(*ALL[::2])


def test_pictures_come_with_the_labels_file(tmp_path):
    with_files(tmp_path)
    np.save(path := tmp_path / "vectors.npy", VECTORS)
    (tmp_path / "names.txt").write_text("".join(f"images\\{row}.png\n" for row in ALL))
    pd.DataFrame({"image": PNGS}).to_feather(tmp_path / "images.arrow")
    assert shown(reseed.load(path, tmp_path / "names.txt")) == ALL
    assert shown(reseed.load(path, tmp_path / "images.arrow")) == ALL


def test_of_several_columns_one_that_leads_to_pictures_is_shown(tmp_path):
    with_files(tmp_path)
    columns = {"was": [f"old/{row}.png" for row in ALL], "now": [f"images/{row}.png" for row in ALL]}
    table(**columns).to_csv(tmp_path / "items.csv", index=False)
    assert shown(reseed.load(tmp_path / "items.csv")) == ALL
    space = reseed.load(table(image=PNGS, mask=PNGS[::-1]))
    assert (shown(space), space.warnings) == (ALL, ["Took the pictures from image, and left out mask."])


def test_pictures_follow_unmapped_and_taken_rows(tmp_path):
    vectors = VECTORS.copy()
    vectors[[0, 5]] = np.nan
    for source in (with_sprite(tmp_path, vectors), table(image=PNGS, embedding=vectors.tolist())):
        space = reseed.load(source)
        assert shown(space) == ALL
        space = space.take(space.mappable)
        assert shown(pickle.loads(pickle.dumps(space.take([9, 0, 4]).take([2, 0])))) == [6, 11]


def test_the_digits_show_their_own_pixels():
    space = reseed.load("digits").take([1_500])
    seen = np.asarray(Image.open(io.BytesIO(thumbnail(space.pictures, 0))).convert("L"))[::12, ::12]
    np.testing.assert_allclose(16 - seen.ravel() / 255 * 16, space.vectors[0], atol=0.1)


def test_bad_pictures_get_a_placeholder_and_one_warning(tmp_path):
    path = with_files(tmp_path, {1: "images/none.png", 2: "", 3: "x" * 5_000 + ".png"})
    spoilt = {4: b"no image", 5: bomb(10_000), 6: bomb(60_000), 7: png(7)[:-30]}
    for row, data in spoilt.items():
        (tmp_path / f"images/{row}.png").write_bytes(data)
    with warnings.catch_warnings(action="error"):
        space = reseed.load(path)
        assert shown(space) == but(*range(1, 8))
    [warning] = space.warnings
    assert "3 missing (images/none.png, ...); 1 damaged" in warning
    assert "2 over the limit of 80 million pixels" in warning
    assert thumbnail(space.pictures, 7) == placeholder()
    [later] = space.pictures.among(space.warnings)
    assert "2 damaged" in later  # the one that is cut short has a sound header


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "not among the files"),
        (lambda path: path.write_bytes(path.read_bytes()[:200]), "damaged"),
        (lambda path: path.write_bytes(bomb(20_000)), "over the limit"),
    ],
)
def test_a_bad_sprite_costs_only_the_pictures(tmp_path, spoil, cause):
    spoil(with_sprite(tmp_path) / "0/sprite.png")
    space = reseed.load(tmp_path)
    assert (len(space), space.pictures, len(space.warnings)) == (COUNT, None, 1)
    assert cause in space.warnings[0]


def test_a_sprite_must_fit_its_config(tmp_path):
    short = reseed.load(
        with_sprite(tmp_path / "a", sprite='image_path: "sprite.png" single_image_dim: [12, 9]')
    )
    assert "21 past the end of the sprite (row 99, ...)" in short.warnings[0]
    sizeless = reseed.load(
        with_sprite(tmp_path / "b", sprite='image_path: "sprite.png" single_image_dim: [0, 8]')
    )
    assert sizeless.pictures is None
    assert "single_image_dim" in sizeless.warnings[0]


@pytest.mark.skipif(os.name == "nt", reason="links and pipes")
def test_a_path_leads_only_under_the_folders_that_the_owner_chose(tmp_path):
    (other := tmp_path / "data-other").mkdir()
    (secret := other / "secret.png").write_bytes(png(99))
    changes = {0: "../data-other/secret.png", 1: str(secret), 2: "link.png", 3: "away/secret.png"}
    changes |= {4: "pipe.png", 5: "images/../images/5.png", 6: str(tmp_path / "data/images/6.png")}
    path = with_files(tmp_path / "data", changes)
    (path.parent / "link.png").symlink_to(secret)
    (path.parent / "away").symlink_to(other)
    os.mkfifo(path.parent / "pipe.png")
    for source in (path, path.parent):
        space = reseed.load(source)
        (swapped := path.parent / "images/7.png").unlink()
        swapped.symlink_to(secret)
        assert shown(space) == but(0, 1, 2, 3, 4, 7)
        assert "outside the data's folder" in space.warnings[0]
    assert shown(reseed.load(path, picture_folder=other))[:5] == [99, 99, 99, 99, None]
    sprite = with_sprite(tmp_path / "log") / "0/sprite.png"
    sprite.symlink_to(sprite.rename(other / "sprite.png"))
    assert reseed.load(tmp_path / "log").pictures is None
    assert shown(reseed.load(tmp_path / "log", picture_folder=other)) == ALL


def test_data_in_python_have_no_folder_until_one_is_named(tmp_path, monkeypatch, capsys):
    frame = pd.read_csv(with_files(tmp_path / "pictures"))
    monkeypatch.chdir(tmp_path / "pictures")
    space = reseed.load(frame)
    assert space.pictures is None
    assert "picture_folder" in space.warnings[0]
    named = reseed.load(space, picture_folder=".")
    assert (shown(named), named.warnings) == (ALL, [])
    with pytest.raises(reseed.InputError, match="no folder 'nowhere'"):
        reseed.load(frame, picture_folder="nowhere")
    frame.to_csv(tmp_path / "apart.csv", index=False)
    main(["inspect", str(tmp_path / "apart.csv"), "--picture-folder", "."])
    assert "from the column file" in capsys.readouterr().out


def test_an_upload_never_leads_to_the_disk(tmp_path, monkeypatch):
    path = with_files(tmp_path, {row: str(tmp_path / f"images/{row}.png") for row in ALL[::2]})
    monkeypatch.chdir(tmp_path)
    alone = open_upload({"items.csv": path})
    assert (alone.pictures, len(alone.warnings)) == (None, 1)
    assert shown(open_upload({"items.csv": path, "1.png": tmp_path / "images/1.png"})) == but(0, *ALL[2:])
    log = with_sprite(
        tmp_path / "log", sprite=f'image_path: "{tmp_path}/log/0/sprite.png" single_image_dim: [12, 8]'
    )
    assert (
        open_upload({name: one for name, one in files_in(log).items() if "sprite" not in name}).pictures
        is None
    )


def test_two_paths_that_end_alike_do_not_share_an_uploaded_file(tmp_path):
    path = with_files(tmp_path, {0: "cats/7.png", 7: "dogs/7.png"})
    files = {one.name: one for one in files_in(tmp_path).values()}
    assert shown(open_upload(files | {"items.csv": path})) == but(0, 7)


def test_an_address_is_never_fetched(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a.png?size=2"
        space = reseed.load(with_files(tmp_path, {0: url}))
        assert shown(space) == but(0)
        assert "nothing is fetched" in space.warnings[0]
        assert "does not fetch" in reseed.load(table(url=url), picture_folder=tmp_path).warnings[0]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("RGB", "JPEG"), ("CMYK", "JPEG"), ("P", "GIF"), ("RGB", "WEBP"), ("RGB", "BMP"), ("RGB", "TIFF")],
)
def test_a_thumbnail_keeps_its_colour_and_shape(mode, kind):
    data = encoded(Image.new("RGB", (900, 450), (204, 51, 0)).convert(mode), kind)
    assert (first(data).size, first(data, LARGE).size) == ((96, 48), (256, 128))
    np.testing.assert_allclose(first(data).getpixel((5, 5)), (204, 51, 0), atol=6)


def test_a_thumbnail_is_upright_and_shows_deep_or_transparent_ink():
    (exif := Image.Exif())[0x112] = 6
    assert first(encoded(Image.new("RGB", (400, 200)), "JPEG", exif=exif)).size == (48, 96)
    deep = first(encoded(Image.fromarray(np.array([[1_000, 2_000, 3_000]], np.uint16))))
    assert [deep.getpixel((x, 0))[0] for x in (0, 40, 90)] == [0, 127, 255]
    assert first(encoded(Image.new("RGBA", (4, 4)))).getpixel((0, 0)) == (200, 200, 200)


@pytest.mark.parametrize("exif", [b"Exif\0\0junk", b"Exif\0\0MM\0*", b"Exif\0\0II*\0\xff\xff\xff\x7f"])
@pytest.mark.parametrize("kind", ["PNG", "WEBP", "JPEG"])
def test_bad_exif_does_not_cost_a_sound_picture(exif, kind):
    red, green, _ = first(encoded(Image.new("RGB", (8, 8), "red"), kind, exif=exif)).getpixel((0, 0))
    assert red > 240 and green < 20


def test_a_hot_pixel_does_not_blacken_the_rest():
    values = np.tile(np.linspace(100, 900, 32).astype(np.uint16), (32, 1))
    values[3, 3] = 65_535
    shades = np.asarray(first(encoded(Image.fromarray(values))))[50, [0, 48, 95], 0]
    assert shades.tolist() == pytest.approx([0, 128, 255], abs=8)


def test_thumbnails_are_made_once_and_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(thumbnails, "_cached", LRUCache(4_000, thumbnails._cached.getsizeof))
    space = reseed.load(with_files(tmp_path))
    assert not thumbnails._cached
    assert shown(space) == ALL
    shutil.rmtree(tmp_path / "images")
    assert shown(space.take([COUNT - 1, 0])) == [COUNT - 1, None]


def test_the_names_of_pictures_name_no_cluster(tmp_path):
    space = reseed.load(with_files(tmp_path))
    assert space.labels[0] == "images/0.png"
    assert Describer(space, space.vectors).telling_labels is None
