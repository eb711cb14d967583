"""Wrote the studies beside it. It runs in a checkout of release b257bc2, and in no later one."""

import json
import random
import shutil
from pathlib import Path

from dialogic.study.adding import add_records
from dialogic.study.auditing import mark_sample

import dialogic
from dialogic.study import codebook, history, teams
from dialogic.study.coding import Decision, decide
from dialogic.study.files import ReviewInfo, each_record, write_study
from dialogic.study.merging import merge_study
from dialogic.study.renaming import replace_name
from dialogic.study.snapshots import snapshot
from dialogic.study.store import Study

HERE = Path(__file__).parent


def code(study, coder, number, kind="label", **details):
    seen = snapshot(study, number, teams.working_layer(study, coder))[1]
    decide(study, coder, number, seen, Decision(kind, **details))


def copied(study, name):
    return Study.open(shutil.copyfile(study.path, HERE / f"{name}.dialogic"))


random.seed(0)
records = dialogic.label(dialogic.read("examples/neighbourhood.csv")[:12])
write_study(HERE / "anna.dialogic", records[:8], ReviewInfo())
anna = Study.open(HERE / "anna.dialogic")
codebook.add_repertoire(anna, "Anna", "confronto", "Un paragone.")
code(anna, "Anna", 1, "accept_text")
code(anna, "Anna", 2, "themes", themes=("scuola", "sera"))
code(anna, "Anna", 2, "split", at=anna.text(2).index("nel pomeriggio"))
code(anna, "Anna", 2, label="confronto")
code(anna, "Anna", 5, "note", note="Chiedere al Comune.")
mark_sample(anna, "Anna", [3, 6])
teams.draw_blind_sample(anna, "Anna", "Bice", 1, keep_cuts=True)

bice = copied(anna, "bice")
for at, span in enumerate(anna.spans(1)):
    code(bice, "Bice", 1, span=at, label="comment" if at == 1 else span["label"])
teams.end_blind(bice, "Bice")
code(bice, "Bice", 4, label="opinion")
code(bice, "Bice", 7, label="judgment")
add_records(bice, "Bice", records[8:10])

code(anna, "Anna", 4, label="comment")
renamed = copied(anna, "renamed")
replace_name(renamed, "Comune", "[ENTE LOCALE]")
backup = merge_study(anna, "Anna", bice.path, "Bice").backup
shutil.rmtree(backup.parent)
start = teams.compare(anna, 1)[1][1]["start"]
teams.settle(anna, "Anna", 1, snapshot(anna, 1)[1], start, "Bice", None)
code(anna, "Anna", 8, "join")
add_records(anna, "Anna", records[10:])
history.undo(anna, "Anna")

read = {
    study.path.stem: [json.loads(record.to_json()) for record in each_record(study)]
    for study in (anna, bice, renamed)
}
(HERE / "read.json").write_text(json.dumps(read, ensure_ascii=False) + "\n", encoding="utf-8")
for study in (anna, bice, renamed):
    study.rows("PRAGMA page_size = 1024")  # to keep them small
    study.rows("VACUUM")
