"""The parts of a `Study`. Each holds the operations of one area, and loads when first used.

Commands and windows import the types that a part takes and returns from the part's own module.
"""
