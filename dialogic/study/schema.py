"""The tables of a study's file."""

# Script n takes a study from format n to n + 1. A released one is never edited.
# BLOBs are UTF-8 that may hold half an emoji, which SQLite's text cannot take from Python.
MIGRATIONS = [
    """
    CREATE TABLE records (
        id INTEGER PRIMARY KEY, text BLOB NOT NULL, fields BLOB NOT NULL, question_field BLOB);
    CREATE TABLE layers (
        record INTEGER NOT NULL, name TEXT NOT NULL, value BLOB NOT NULL,
        PRIMARY KEY (record, name));
    CREATE INDEX layers_by_name ON layers (name, record);
    CREATE TABLE actions (
        id INTEGER PRIMARY KEY, coder TEXT NOT NULL, time TEXT NOT NULL, kind TEXT NOT NULL,
        state TEXT NOT NULL DEFAULT 'done', took_first INTEGER);
    CREATE INDEX actions_by_coder ON actions (coder, state, id);
    CREATE TABLE changes (
        action INTEGER NOT NULL, record INTEGER NOT NULL, layer TEXT NOT NULL,
        before BLOB, after BLOB);
    CREATE INDEX changes_by_action ON changes (action);
    CREATE INDEX changes_by_record ON changes (record, layer, action);

    -- The rest follows from the tables above, and is there to find things quickly.
    CREATE TABLE questions (id INTEGER PRIMARY KEY, wording TEXT NOT NULL UNIQUE);
    CREATE TABLE field_values (name TEXT, value TEXT, PRIMARY KEY (name, value)) WITHOUT ROWID;
    CREATE TABLE record_fields (record INTEGER PRIMARY KEY, pairs TEXT NOT NULL);
    CREATE TABLE themes (theme TEXT, record INTEGER, PRIMARY KEY (theme, record)) WITHOUT ROWID;
    CREATE INDEX themes_by_record ON themes (record);
    CREATE TABLE queue (
        record INTEGER PRIMARY KEY, question INTEGER NOT NULL, twin INTEGER NOT NULL,
        shuffle INTEGER NOT NULL, state TEXT NOT NULL, confidence REAL NOT NULL DEFAULT 1,
        spans INTEGER NOT NULL DEFAULT 0, checked INTEGER NOT NULL DEFAULT 0,
        aside INTEGER NOT NULL DEFAULT 0, touched INTEGER NOT NULL DEFAULT 0,
        teaches TEXT, fit TEXT NOT NULL DEFAULT '');
    CREATE INDEX queue_in_file_order ON queue (state, record);
    CREATE INDEX queue_at_random ON queue (state, shuffle, record);
    CREATE INDEX queue_by_confidence ON queue (state, confidence, record);
    CREATE INDEX queue_twins ON queue (twin, touched);
    CREATE INDEX queue_teaching ON queue (teaches, shuffle) WHERE teaches NOTNULL;
    CREATE INDEX queue_aside ON queue (record) WHERE aside > 0;
    CREATE TABLE span_index (
        record INTEGER, start INTEGER, stop INTEGER, question INTEGER, label TEXT, state TEXT,
        score REAL, mark INTEGER, themes TEXT, words TEXT,
        PRIMARY KEY (record, start)) WITHOUT ROWID;
    CREATE TABLE totals (texts, waiting, done, spans, checked, aside);
    INSERT INTO totals VALUES (0, 0, 0, 0, 0, 0);
    CREATE TRIGGER count_added AFTER INSERT ON queue BEGIN
        UPDATE totals SET texts = texts + 1, waiting = waiting + (new.state = 'waiting'),
            done = done + (new.state = 'done'), spans = spans + new.spans,
            checked = checked + new.checked, aside = aside + new.aside;
    END;
    CREATE TRIGGER count_removed AFTER DELETE ON queue BEGIN
        UPDATE totals SET texts = texts - 1, waiting = waiting - (old.state = 'waiting'),
            done = done - (old.state = 'done'), spans = spans - old.spans,
            checked = checked - old.checked, aside = aside - old.aside;
    END;
    CREATE TRIGGER count_changed AFTER UPDATE OF state ON queue BEGIN
        UPDATE totals SET waiting = waiting + (new.state = 'waiting') - (old.state = 'waiting'),
            done = done + (new.state = 'done') - (old.state = 'done'),
            spans = spans + new.spans - old.spans, checked = checked + new.checked - old.checked,
            aside = aside + new.aside - old.aside;
    END;
    """,
    """
    ALTER TABLE actions RENAME TO format1_actions;
    ALTER TABLE changes RENAME TO format1_changes;

    -- An `id` is the same in every copy of the study, and a `number` is this copy's.
    CREATE TABLE texts (
        number INTEGER PRIMARY KEY, id INTEGER NOT NULL UNIQUE, series INTEGER NOT NULL,
        -- Digests by which a file that is added again is known: see fingerprints.py.
        row INTEGER NOT NULL, cells INTEGER NOT NULL, answer INTEGER NOT NULL,
        words INTEGER NOT NULL, who INTEGER NOT NULL, telling INTEGER NOT NULL,
        format1_number INTEGER,
        erased TEXT);  -- with what: 'import', 'respondent', 'question' or 'text'
    CREATE TABLE steps (
        number INTEGER PRIMARY KEY, id INTEGER NOT NULL UNIQUE, clock INTEGER NOT NULL,
        coder TEXT NOT NULL, time TEXT NOT NULL, kind TEXT NOT NULL, took_first INTEGER,
        target INTEGER,  -- of an undo or a redo: a step's id
        -- The rest is this copy's own.
        undone INTEGER NOT NULL DEFAULT 0,
        merge INTEGER,  -- the number of the merge that brought it
        hidden INTEGER NOT NULL DEFAULT 0,  -- that merge was undone
        stack TEXT);  -- 'undo' or 'redo', if its coder can do that to it here
    CREATE INDEX steps_by_clock ON steps (clock);
    CREATE INDEX steps_by_stack ON steps (coder, stack, number) WHERE stack NOTNULL;
    CREATE INDEX steps_by_target ON steps (target) WHERE target NOTNULL;
    CREATE TABLE changes (
        record INTEGER NOT NULL, step INTEGER NOT NULL, kind TEXT NOT NULL, value BLOB NOT NULL,
        masks BLOB,  -- replaced names
        shown BLOB,  -- this copy's own: the suggestions before and after, for undo
        UNIQUE (record, step, kind));
    CREATE INDEX changes_by_step ON changes (step);

    ALTER TABLE queue ADD COLUMN import_id INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE queue ADD COLUMN bulk INTEGER NOT NULL DEFAULT 0;  -- spans accepted unread
    CREATE INDEX queue_in_bulk ON queue (shuffle) WHERE bulk > 0;
    UPDATE queue SET bulk = (
        SELECT count(*) FROM span_index WHERE record = queue.record AND state = 'bulk');
    UPDATE queue SET teaches = 'read' WHERE record IN (SELECT record FROM themes);
    ALTER TABLE totals ADD COLUMN bulk INTEGER NOT NULL DEFAULT 0;
    UPDATE totals SET bulk = (SELECT coalesce(sum(bulk), 0) FROM queue);
    CREATE TRIGGER bulk_changed AFTER UPDATE OF bulk ON queue WHEN new.bulk != old.bulk BEGIN
        UPDATE totals SET bulk = bulk + new.bulk - old.bulk;
    END;
    CREATE TRIGGER bulk_removed AFTER DELETE ON queue WHEN old.bulk > 0 BEGIN
        UPDATE totals SET bulk = bulk - old.bulk;
    END;
    """,
]
# What takes a study of format 1 to the log reads these, and then they go.
FORMAT_1_HISTORY = "DROP TABLE format1_actions;\nDROP TABLE format1_changes;\n"
