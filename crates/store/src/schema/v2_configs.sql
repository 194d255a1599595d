-- The key that put a version in force. Null for one that came from the config file.
ALTER TABLE configs ADD COLUMN author TEXT;
