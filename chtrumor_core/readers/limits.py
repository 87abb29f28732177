"""What is refused, all of it well above real use."""

MEBIBYTE = 2**20

TEXT_CHARACTERS = 32_000  # X's long posts reach 25,000, and a spreadsheet cell holds 32,767
ID_CHARACTERS = 255
ROW_CHARACTERS = MEBIBYTE
COLUMNS = 2000
JSON_RECORD_CHARACTERS = 128 * MEBIBYTE
ARCHIVE_NESTING = 4
ARCHIVE_MEMBERS = 1_000_000
UNPACKED_BYTES = 8192 * MEBIBYTE
# Real text shrinks 3 to 30 times. The ratio stops a decompression bomb long before UNPACKED_BYTES does.
UNPACKED_RATIO = 200
UNPACKED_BYTES_AT_ANY_RATIO = 64 * MEBIBYTE
JOINED_BYTES = 256 * MEBIBYTE  # files are joined by id in memory
# A pasted thread is read ahead of everyone else's work.
PASTED_POSTS = 1000
PASTED_LINES = 50_000
PASTED_CHARACTERS = 1_000_000
