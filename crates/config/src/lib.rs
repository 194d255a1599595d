//! The whole evenmatch config: parse, validate, review and compare.
