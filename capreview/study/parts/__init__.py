"""The parts of a `Study`. Each holds the operations of one area, and loads when first used."""
