from dialogic.files.registry import FORMATS, load


def test_every_reader_and_writer_in_the_table_exists():
    for row in FORMATS.values():
        names = list(filter(None, (row.text_reader, row.coded_reader, row.writer)))
        assert names and all(callable(load(name)) for name in names), row.suffix
