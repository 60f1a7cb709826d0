"""Where the grammars and templates are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

GRAMMARS = _ROOT / "grammars"
TEMPLATES = _ROOT / "templates"
