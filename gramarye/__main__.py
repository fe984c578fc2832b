"""``python -m gramarye``."""

from gramarye.cli import main

if __name__ == "__main__":
    main()
