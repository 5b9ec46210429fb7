import sys

from ownsake.cli import main

sys.exit(main())
