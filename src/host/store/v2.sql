-- A check whose suspicious findings are notes in one project.
CREATE TABLE mutes (project TEXT NOT NULL, "check" TEXT NOT NULL, at TEXT NOT NULL, PRIMARY KEY (project, "check"));

-- `project` is the receipt's work tree. This is the key that all work trees share, which outlives a removed one.
ALTER TABLE receipts ADD COLUMN repository TEXT;

-- Each stop of the current turn at which the agent was sent back.
CREATE TABLE send_backs (session TEXT NOT NULL, turn TEXT NOT NULL, stop TEXT NOT NULL, PRIMARY KEY (session, stop));

-- A session that the user has read, with the time of its last record then.
-- Where that is unknown, the mark holds until its file changes after `at`.
CREATE TABLE seen (session TEXT PRIMARY KEY, last_record INTEGER, at INTEGER NOT NULL);
-- Format 1 marked a session as unread again with the largest count of items.
INSERT INTO seen SELECT session, NULL, unixepoch() FROM reviews WHERE items != 4294967295;
DROP TABLE reviews;

-- When the browser was last closed.
CREATE TABLE last_look (only INTEGER PRIMARY KEY CHECK (only = 1), at INTEGER NOT NULL);
