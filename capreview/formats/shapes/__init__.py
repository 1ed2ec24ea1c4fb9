"""The shapes that captions take in a file and in a reply alike: JSON, cues and rows.

`records` and `table` read a file into records, `choosing` finds their one `FieldMapping`, and
`applying` makes captions of them by it.
"""
