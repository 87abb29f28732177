"""What is refused, all of it well above real use."""

MEBIBYTE = 2**20

TEXT_CHARACTERS = 32_000  # X's long posts reach 25,000, and a spreadsheet cell holds 32,767
ID_CHARACTERS = 255
ROW_CHARACTERS = 16 * MEBIBYTE
COLUMNS = 2000
JSON_DOCUMENT_BYTES = 48 * MEBIBYTE  # a larger document is streamed
JSON_RECORD_CHARACTERS = 16 * MEBIBYTE  # a line, or a streamed record; a full page of X's API is about 3 MB
ARCHIVE_NESTING = 4
ARCHIVE_MEMBERS = 500_000  # PHEME, the largest set in use, has about 105,000 posts in a file each
UNPACKED_BYTES = 8192 * MEBIBYTE
# Real text shrinks 3 to 30 times. The ratio stops a decompression bomb long before UNPACKED_BYTES does.
UNPACKED_RATIO = 200
UNPACKED_BYTES_AT_ANY_RATIO = 64 * MEBIBYTE
PICTURE_BYTES = 20 * MEBIBYTE
PICTURE_PIXELS = 50_000_000  # a phone's photo has 12 to 50 million
SIDE_FILE_BYTES = 256 * MEBIBYTE  # a file of labels, or of an account archive's long texts, is read whole
HELD_IN_MEMORY_BYTES = 64 * MEBIBYTE  # posts that wait for the rest of larger files do so on disk
# A pasted thread is read ahead of everyone else's work.
PASTED_POSTS = 1000
PASTED_LINES = 50_000
PASTED_CHARACTERS = 1_000_000
