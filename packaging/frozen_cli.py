from multiprocessing import freeze_support

from capreview.cli import main

if __name__ == "__main__":
    freeze_support()
    main()
