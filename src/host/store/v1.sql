CREATE TABLE dismissals (finding TEXT PRIMARY KEY, at TEXT NOT NULL);

-- How many claims and findings a session had when the user last looked at it.
CREATE TABLE reviews (session TEXT PRIMARY KEY, items INTEGER NOT NULL);

-- Registered commands, allow rules and deny rules. `spec` is JSON, as the user gave it, without its kind.
CREATE TABLE rules (
    project TEXT NOT NULL, list TEXT NOT NULL, spec TEXT NOT NULL, kind TEXT, UNIQUE (project, list, spec)
);

-- `body` is JSON, with secrets masked.
CREATE TABLE receipts (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, project TEXT NOT NULL, via TEXT NOT NULL, body TEXT NOT NULL
);
CREATE INDEX receipts_by_project ON receipts (project);

-- The log. A row is written before its command starts, and again when it ends. `body` is JSON, with secrets masked.
CREATE TABLE attempts (number INTEGER PRIMARY KEY, project TEXT NOT NULL, body TEXT NOT NULL);

-- What the Stop hook has already told the person.
CREATE TABLE told (finding TEXT PRIMARY KEY);

-- Each time that the Stop hook sent a finding back to the agent. `resolved` is set at the next stop.
CREATE TABLE repairs (
    finding TEXT NOT NULL, attempt INTEGER NOT NULL, session TEXT NOT NULL, at TEXT NOT NULL, sent TEXT NOT NULL,
    resolved INTEGER, PRIMARY KEY (finding, attempt)
);
