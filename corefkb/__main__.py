import sys


def main() -> None:
    """Imports come inside, since Ctrl+C may well be pressed while they run."""
    try:
        from corefkb.cli.main import main as run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
