"""The `carom` program."""

import sys

from . import _native


def main() -> int:
    return _native.main(len(sys.orig_argv) - len(sys.argv))


if __name__ == "__main__":
    sys.exit(main())
