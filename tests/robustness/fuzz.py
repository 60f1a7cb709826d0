"""Fuzz one parser, guided by coverage. It needs `pip install atheris`, and takes libFuzzer's options.

python -m tests.robustness.fuzz lexer|syntax|rules|ptx|condition [CORPUS] -max_total_time=600
"""

import sys
import tempfile


def main():
    import atheris

    with atheris.instrument_imports(include=["translator"]):
        from tests.robustness.subjects import SUBJECTS, VOCABULARY
        from translator.source.file import Encoding

        subject = sys.argv.pop(1)
        SUBJECTS[subject]("")

    with tempfile.NamedTemporaryFile("w", suffix=".dict") as words:
        for word in VOCABULARY[subject]:
            print(
                '"' + "".join(f"\\x{byte:02x}" for byte in Encoding().encode(word)) + '"',
                file=words,
                flush=True,
            )
        options = [*sys.argv, f"-dict={words.name}", "-timeout=20"]
        atheris.Setup(options, lambda data: SUBJECTS[subject](Encoding().decode(data)))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
