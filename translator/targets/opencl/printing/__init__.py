"""From lowered code to the text of a .cl file, through pycparser's tree."""
