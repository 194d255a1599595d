//! The board, webhook deliveries and copies.
