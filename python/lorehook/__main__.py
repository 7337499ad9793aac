"""The `lorehook` command."""

import sys


def main() -> None:
    # A hook bypasses click, whose usage errors exit 2: to a host, that means "drop the prompt".
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        from lorehook.hooks import run

        run(sys.argv[2:])
    else:
        from lorehook.cli import run_command

        run_command()


if __name__ == "__main__":
    main()
