//! Divides players into even teams, and seats them in roles.
