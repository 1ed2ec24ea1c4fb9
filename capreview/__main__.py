"""`python -m capreview`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # Python puts the working folder first, where a stray `select.py` would pass for its own.
    if not sys.flags.safe_path and Path(sys.path[0]) != Path(__file__).parents[1]:
        del sys.path[0]
    from capreview.cli import main

    main()
