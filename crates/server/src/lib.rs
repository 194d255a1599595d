//! The evenmatch service: HTTP, events, webhooks and pages.
