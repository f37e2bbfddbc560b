"""Errors that users can act on. Each message gives the place, the cause and the fix."""


class CorefkbError(Exception):
    """The base of every expected failure. The command line exits with `exit_code`."""

    exit_code = 1


class InputError(CorefkbError):
    """Bad usage, or an input that cannot be used."""

    exit_code = 2


class LockedError(CorefkbError):
    """Another build of the same knowledge base is running."""

    exit_code = 3


class QualityGateError(CorefkbError):
    """The build finished, but a quality gate kept it from being published."""

    exit_code = 4


class UnavailableError(CorefkbError):
    """A database, server or download could not be reached. Trying later may help."""

    exit_code = 5


class JobError(CorefkbError):
    """The job broke off: a worker died, or a disk is full."""

    exit_code = 6
