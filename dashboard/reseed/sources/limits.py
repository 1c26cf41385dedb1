"""How much Reseed is willing to read. GoogleNews word2vec, 3M x 300 in 3.6 GB, is far inside each limit."""

from reseed._util.room import check_room
from reseed.errors import InputError

MAX_BYTES = 32 * 10**9
MAX_UNPACKED_BYTES = 64 * 10**9
MAX_ROWS = 20_000_000
MAX_DIMENSIONS = 100_000
SPARE_COLUMNS = 20  # that a table may have beside the most dimensions
MAX_SPARSE_DIMENSIONS = 2**21
MAX_VALUES = 4 * 10**9
MAX_LINE_CHARACTERS = 16_000_000
MAX_JSON_BYTES = 2 * 10**9
MAX_JSON_DEPTH = 64
MAX_MEMBERS = 10_000
MAX_LAYERS = 3
# Numbers pack to a third of their size and sparse counts to a hundredth. Only filler packs tighter than this.
MAX_EXPANSION = 500
EXPANSION_GRACE_BYTES = 32 * 10**6


def check_shape(rows: int, dimensions: int, *, sparse: bool = False) -> None:
    """Call this before making room for a table."""
    widest = MAX_SPARSE_DIMENSIONS if sparse else MAX_DIMENSIONS
    if rows > MAX_ROWS:
        raise InputError(f"There are {rows:,} rows or more, and the limit is {MAX_ROWS:,}: keep fewer rows.")
    if dimensions > widest:
        raise InputError(
            f"There are {dimensions:,} dimensions, and the limit is {widest:,}: "
            "reduce them first, for example with a truncated SVD."
        )
    if rows * dimensions > MAX_VALUES and not sparse:
        raise InputError(
            f"{rows:,} rows of {dimensions:,} numbers pass the limit of {MAX_VALUES:,} numbers: "
            "keep fewer rows or dimensions."
        )


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {limit / 10**9:g} GB: save a part of it.")


def check_unpacked(unpacked: int, packed: int) -> None:
    check_bytes(unpacked, MAX_UNPACKED_BYTES, "Once unpacked, the file")
    if unpacked > max(EXPANSION_GRACE_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"The file unpacks to more than the limit of {MAX_EXPANSION} times its size: "
            "if it really holds vectors, unpack it yourself, or save them as .npy, and open the result."
        )


def check_stored(size: int, packed: int) -> None:
    """Call this before a library decodes `size` bytes from a file of `packed`."""
    check_unpacked(size, packed)
    check_room(size, "The data")


def check_new(rows: int, dimensions: int) -> None:
    """Call this before making a whole float32 matrix at once."""
    check_shape(rows, dimensions)
    check_room(4 * rows * dimensions, f"{rows:,} rows of {dimensions:,} numbers")
