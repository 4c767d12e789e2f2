"""The user's exceptions, as rows tell of them."""

import traceback
from pathlib import Path

_OURS = str(Path(__file__).parents[1]) + "/"


def text_of(error: BaseException) -> str:
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [frame for frame in told.stack if not frame.filename.startswith(_OURS)]
    # Result files are shared, so the names of home folders are kept out.
    text = "".join(told.format()).replace(f'File "{Path.home()}/', 'File "~/')
    return text.strip().encode(errors="backslashreplace").decode()
