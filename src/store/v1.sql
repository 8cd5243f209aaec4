CREATE TABLE dismissals (finding TEXT PRIMARY KEY, at TEXT NOT NULL);

-- How many claims and findings a session had when the user last looked at it.
CREATE TABLE reviews (session TEXT PRIMARY KEY, items INTEGER NOT NULL);
