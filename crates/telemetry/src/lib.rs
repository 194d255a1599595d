//! Health figures and alerts for queues and ladders.
