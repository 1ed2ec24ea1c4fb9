"""How binary files begin."""

ZIP_START = b"PK\3\4"
