"""Check a certificate. Exits 0 if all that it claims is proved, 1 if not, and 2 if it cannot be read."""

import argparse
import sys
import time

from . import Effort, Unproved, Unreadable, check, read


def main() -> int:
    parser = argparse.ArgumentParser("python -m certificate", description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--time-limit", type=float, default=600, metavar="SECONDS", help="0 for none")
    arguments = parser.parse_args()
    deadline = time.monotonic() + (arguments.time_limit or float("inf"))
    try:
        document = read(arguments.file)
        check(document, Effort(lambda: time.monotonic() > deadline))
    except Unreadable as error:
        print(f"cannot be read: {error}", file=sys.stderr)
        return 2
    except Unproved as error:
        print(f"not proved: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    print("proved:", ", ".join(f"{key} {one}" for key, one in document["claim"].items() if one is not None))
    return 0


if __name__ == "__main__":
    sys.exit(main())
