import sys

from ulpgate.compare.cli import main

sys.exit(main())
