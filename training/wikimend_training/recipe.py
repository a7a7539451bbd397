"""What the user chooses about training."""

from dataclasses import dataclass

# From here on a single validation part is steady enough, and trying many settings is slow.
LARGE_CORPUS_ROWS = 100_000


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    paper: bool = False  # Use the paper's settings, instead of fitting them to the data.
