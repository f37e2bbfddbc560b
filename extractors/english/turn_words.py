"""The words before a colon that open a line and name no speaker."""

from extractors.english.wordlists import words

MAIL_FIELDS = words("from to cc bcc subject date sent reply-to")
NOT_SPEAKERS = words(
    """note notes nb warning caution tip hint example examples update edit ps p.s. summary abstract
    background methods method results result conclusion conclusions objective objectives purpose aim
    aims introduction discussion keywords source sources title step figure fig. table chapter
    section part page pros cons verdict problem solution error expected actual input output status
    description definition reason cause goal important re also first second finally however http
    https day week monday tuesday wednesday thursday friday saturday sunday"""
)
