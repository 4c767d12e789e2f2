"""What the Python API raises. A kernel's own faults are rows, and raise nothing."""


class UsageError(ValueError):
    """The call is at fault, where the command line's status would be 2."""


class NotBuiltError(ImportError):
    """This installation lacks its compiled parts."""
