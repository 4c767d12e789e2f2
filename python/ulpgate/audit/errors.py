class AuditError(Exception):
    """Bad usage, or the audit itself cannot go on: status 2."""


class FrameworkError(Exception):
    """A framework crashed, hung or gave an answer of the wrong form."""
