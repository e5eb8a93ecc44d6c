"""Input past these limits is refused at once. They are listed in docs/input.md."""

FILE_BYTES = 1 << 30
UNPACKED_BYTES = 4 << 30
ROWS = 1_000_000
COLUMNS = 1_000
CELLS = 100_000_000
CELL_LENGTH = 32_767
CONFIG_BYTES = 4 << 20
ID_LENGTH = 100
NAME_LENGTH = 500
INDICATORS = 100
LEVELS = 50
FAMILIES = 500
