"""What holds for both formats."""

import json
import random
from copy import deepcopy

import pytest
from support import assert_contract

from dialogic.files.qda import limits
from dialogic.inference.errors import InputError
from dialogic.messages import PageWording
from dialogic.provenance import Provenance
from dialogic.records import Record


@pytest.mark.parametrize("seed", range(6))
def test_a_random_review_comes_back_whole(exchange, review, seed, tmp_path, notices):
    records, path = review(seed), tmp_path / f"study{exchange.suffix}"
    untouched = deepcopy(records)
    exchange.write(path, records, Provenance(["it", "en"][seed % 2]))
    assert records == untouched
    for found, record in zip(exchange.read(path), records, strict=True):
        assert found == record
        assert {name: type(value) for name, value in found.fields.items()} == {
            name: type(value) for name, value in record.fields.items()
        }
    assert not notices


@pytest.mark.parametrize("records", [[], [Record("Non ancora tagliato.")]])
def test_a_study_without_spans_comes_back(exchange, records, tmp_path):
    exchange.write(path := tmp_path / f"study{exchange.suffix}", records, Provenance())
    assert exchange.read(path) == records


def test_a_text_and_a_field_are_written_once(exchange, review, members, tmp_path):
    records = review(1, ["Lo ha detto Zaccaria, ieri sera."])
    records[0].fields["paese"] = "Roccasecca"
    exchange.write(path := tmp_path / f"study{exchange.suffix}", records, Provenance())
    data = b"".join(members(path).values()) if path.suffix == ".qdpx" else path.read_bytes()
    assert (data.count(b"Zaccaria"), data.count(b"Roccasecca")) == (1, 1)


def test_past_the_limit_nothing_is_read_or_written(exchange, review, tmp_path, monkeypatch):
    exchange.write(path := tmp_path / f"study{exchange.suffix}", review(0), Provenance())
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    with pytest.raises(InputError, match="limit"):
        exchange.read(path)
    with pytest.raises(InputError, match="limit"):
        exchange.write(path, review(1), Provenance())
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


JUNK = [
    None,
    True,
    -1,
    3,
    10**30,
    1.5,
    float("nan"),
    "",
    "7",
    "sancire",
    [],
    [[]],
    [1],
    {},
    {"a": 1},
]


def _damage_json(generator, value):
    places = []

    def walk(holder):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            if isinstance(holder[key], dict | list):
                walk(holder[key])

    walk(value)
    for holder, key in generator.sample(places, min(len(places), generator.randint(1, 3))):
        holder[key] = deepcopy(generator.choice(JUNK))
    return json.dumps(value).encode()


def _damage_bytes(generator, data):
    at = generator.randrange(len(data) + 1)
    return (
        data[:at]
        + generator.randbytes(generator.randrange(3))
        + data[at + generator.randrange(4) :]
    )


def _damage_member(generator, name, data):
    if name.endswith(".qde") and generator.random() < 0.9:
        parts = data.split(b'"')
        for _ in range(generator.randint(1, 6)):  # odd parts are attributes' values
            junk = [b"", b"-5", b"9" * 30, b"x", b"2", generator.choice(parts[1::2])]
            parts[generator.randrange(5, len(parts), 2)] = generator.choice(junk)
        return b'"'.join(parts)
    if b'{"dialogic"' in data:
        return b"\n".join(
            _damage_json(generator, json.loads(line)) for line in data.splitlines()[1:]
        )
    return _damage_bytes(generator, data)


@pytest.mark.slow
def test_a_damaged_file_gives_records_or_one_message(
    exchange, review, members, zipped, tmp_path, notices
):
    generator, path, outcomes = random.Random(0), tmp_path / f"study{exchange.suffix}", set()
    for seed in range(12):
        exchange.write(path, review(seed, ["Piove 😷, ma usciamo.", "No\r\nmai", ""]), Provenance())
        whole, parts = path.read_bytes(), members(path) if path.suffix == ".qdpx" else {}
        for _ in range(50):
            damaged = path
            if generator.random() < 0.25:
                path.write_bytes(_damage_bytes(generator, whole))
            elif parts:
                name = generator.choice(["project.qde", list(parts)[-1], *parts])
                damaged = zipped(parts | {name: _damage_member(generator, name, parts[name])})
            else:
                path.write_bytes(_damage_json(generator, json.loads(whole)))
            try:
                records = exchange.read(damaged)
            except InputError as error:
                assert "\n" not in str(error) and damaged.name in str(error)
                notices.append(error)
                outcomes.add("refused")
                continue
            for record in records:
                assert_contract(record.text, record.spans)
            exchange.write(tmp_path / f"again{exchange.suffix}", records, Provenance())
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
    for problem in notices:
        italian, english = (PageWording(language)(*problem.args) for language in ("it", "en"))
        assert italian != english and str(tmp_path) not in italian + english
