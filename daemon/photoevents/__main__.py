"""`python -m photoevents`."""

from photoevents.cli.main import main

if __name__ == "__main__":
    main(prog_name="photoevents")
