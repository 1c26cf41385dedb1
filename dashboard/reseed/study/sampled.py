"""Names that are moving to `reseed.study`."""

from typing import Any

from reseed.study import Study, sample_size

__all__ = ["SampledStudy", "sample_size", "smallest_seen", "study_of"]


class SampledStudy(Study):
    pass


def smallest_seen(study: Study) -> int:
    return study.smallest_seen


def study_of(space: Any, settings: Any, rows: int | None, **options: Any) -> Study:
    return (SampledStudy if rows and rows < len(space) else Study)(space, settings, rows, **options)
